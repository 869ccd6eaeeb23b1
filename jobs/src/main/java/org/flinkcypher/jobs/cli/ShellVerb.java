package org.flinkcypher.jobs.cli;

import com.google.common.base.Suppliers;
import java.io.IOException;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.LocalGraph;
import org.flinkcypher.jobs.output.Console;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.shell.InteractiveShell;
import org.flinkcypher.jobs.shell.PipedShell;
import org.flinkcypher.jobs.shell.Session;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.source.survey.Census;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "shell",
        description = "Answer one query after another over a graph that stays in memory.",
        footer = {
            "  flink-cypher shell --graph graph.yaml",
            "  flink-cypher shell --graph tuesday.snapshot --format jsonl < questions.cypher"
        })
final class ShellVerb extends Verb {
    @Mixin
    GraphOption graph = new GraphOption();

    @Mixin
    AsOfOption asOf = new AsOfOption();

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
    void run(Console console) throws IOException {
        ResultFormat writer = format.create();
        if (!writer.isText()) {
            throw new UsageException("The shell writes table, csv or jsonl. For " + format + ", use query --out.");
        }
        console.showProgress(() -> "opening the graph");
        GraphInput input = GraphInput.open(graph.path);
        input.warnings().forEach(console::warn);
        console.endProgress();
        Graph tables = input.graph();
        boolean interactive = console.readsTerminal() && console.writesTerminal();
        try (LocalGraph resident = new LocalGraph(tables, asOf.time, parallelism, !fastOperators.off)) {
            Session session = new Session(
                    resident,
                    Suppliers.memoize(() -> Census.of(tables, asOf.time)),
                    parameters.values(),
                    writer,
                    console,
                    timing || interactive);
            if (interactive) {
                new InteractiveShell(session, thrown -> Failure.of(thrown).report(console, false))
                        .run(input.schema(), console, StateFolder.create().resolve("history"));
            } else {
                PipedShell.run(session, console.in());
            }
        }
    }
}
