package org.flinkcypher.jobs.cli;

import java.io.IOException;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.shell.Engine;
import org.flinkcypher.jobs.shell.InteractiveShell;
import org.flinkcypher.jobs.shell.LocalEngine;
import org.flinkcypher.jobs.shell.PipedShell;
import org.flinkcypher.jobs.shell.RemoteEngine;
import org.flinkcypher.jobs.shell.Session;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "shell",
        description = "Answer one query after another over a graph that stays in memory.",
        footer = {
            "  flink-cypher shell --graph graph.yaml",
            "  flink-cypher shell --graph tuesday.snapshot --format jsonl < questions.cypher",
            "  flink-cypher shell --connect bolt://localhost:7687"
        })
final class ShellVerb extends Verb {
    @Option(names = "--graph", paramLabel = "G", description = GraphOption.DESCRIPTION)
    @Nullable
    String graph;

    @Option(
            names = "--connect",
            paramLabel = "URL",
            description = "In place of --graph, ask the server at this Bolt or HTTP address.")
    @Nullable
    String server;

    @Mixin
    PasswordOption password = new PasswordOption();

    @Mixin
    AsOfOption asOf = new AsOfOption();

    @Mixin
    DeadLetterOptions deadLetters = new DeadLetterOptions();

    @Mixin
    KafkaOption kafka = new KafkaOption();

    @Mixin
    ParameterOptions parameters = new ParameterOptions();

    @Option(names = "--format", paramLabel = "F", description = "One of table, csv, jsonl. Default: table.")
    Format format = Format.TABLE;

    @Option(names = "--timing", description = "Tell standard error how long each query took, as on a terminal.")
    boolean timing;

    @Option(
            names = {"-p", "--parallelism"},
            paramLabel = "N",
            converter = Converters.Parallelism.class,
            description = "Threads for each query. Default: one a core.")
    int parallelism = Runtime.getRuntime().availableProcessors();

    @Mixin
    FastOperatorsOption fastOperators = new FastOperatorsOption();

    @Override
    void run(Console console) throws IOException, InterruptedException {
        ResultFormat writer = format.create();
        if (!writer.isText()) {
            throw new UsageException("The shell writes table, csv or jsonl. For " + format + ", use query --out.");
        }

        boolean interactive = console.readsTerminal() && console.writesTerminal();
        try (Engine engine = engine(console)) {
            Session session = new Session(engine, parameters.values(), writer, console, timing || interactive);
            if (interactive) {
                new InteractiveShell(session, thrown -> Failure.of(thrown).report(console, false))
                        .run(console, StateFolder.create().resolve("history"));
            } else {
                PipedShell.run(session, console.in());
            }
        }
    }

    private Engine engine(Console console) throws IOException, InterruptedException {
        if (server != null && graph == null && asOf.time == JobOptions.LATEST && deadLetters.deadLetters == null) {
            return new RemoteEngine(server, password.read());
        } else if (graph == null || server != null) {
            throw new UsageException("Give either --graph, or --connect without --as-of and --dead-letters.");
        }
        console.showProgress(() -> "opening the graph");
        GraphInput input = GraphInput.open(graph);
        input.warnings().forEach(console::warn);
        console.endProgress();
        return new LocalEngine(
                deadLetters.localGraph(input, kafka.properties, console),
                input.alternatives(),
                asOf.time,
                parallelism,
                !fastOperators.off);
    }
}
