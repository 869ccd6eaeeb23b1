package org.flinkcypher.jobs.cli;

import java.io.IOException;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.source.survey.Census;
import org.flinkcypher.jobs.terminal.Console;
import org.flinkcypher.jobs.terminal.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "schema",
        description =
                "Show a graph's labels, types, properties and counts, and how many relationships lack an endpoint.",
        footer = {
            "  flink-cypher schema --graph graph.yaml",
            "  flink-cypher schema --graph export.jsonl --as-of 2024-03-01"
        })
final class SchemaVerb extends Verb {
    @Mixin
    GraphOption graph = new GraphOption();

    @Mixin
    AsOfOption asOf = new AsOfOption();

    @Mixin
    DeadLetterOptions deadLetters = new DeadLetterOptions();

    @Mixin
    KafkaOption kafka = new KafkaOption();

    @Override
    void run(Console console) throws IOException {
        console.showProgress(() -> "reading the graph");
        GraphInput input = GraphInput.open(graph.path);
        input.warnings().forEach(console::warn);
        console.print(String.join(
                "\n",
                Census.of(deadLetters.localGraph(input, kafka.properties, console), input.alternatives(), asOf.time)
                        .stream()
                        .map(Printable::line)
                        .toList()));
    }
}
