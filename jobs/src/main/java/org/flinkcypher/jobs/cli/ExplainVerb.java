package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.time.Duration;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.terminal.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        description = "Show a query's plan, one operator a line, with the state that each keeps.",
        footer = {
            "  flink-cypher explain --graph graph.yaml --watch -f rings.cypher",
            "  flink-cypher explain --graph graph.yaml --mermaid -f rings.cypher > plan.mmd"
        })
final class ExplainVerb extends Verb {
    @Mixin
    QueryOptions queries = new QueryOptions();

    @Option(names = "--watch", description = "Show the plan of watch, and not that of query.")
    boolean watch;

    @Option(names = "--mermaid", description = "Write the plan as a Mermaid flowchart.")
    boolean mermaid;

    @Override
    void run(Console console) throws IOException {
        console.showProgress(() -> "opening the graph");
        JobOptions options = watch ? JobOptions.continuous(Duration.ofSeconds(1)) : JobOptions.batch();
        CypherJob job = queries.plan(console, options, GraphInput::graph);
        console.print(mermaid ? job.mermaid() : job.explain());
    }
}
