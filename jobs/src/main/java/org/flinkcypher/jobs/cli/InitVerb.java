package org.flinkcypher.jobs.cli;

import java.io.IOException;
import org.flinkcypher.jobs.output.Console;
import org.flinkcypher.jobs.output.Printable;
import org.flinkcypher.jobs.source.survey.Draft;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Print a draft of a graph definition for a folder of files. Save it in that folder.",
        footer = "  flink-cypher init data > data/graph.yaml")
final class InitVerb extends Verb {
    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The folder. Default: the working directory.")
    String folder = ".";

    @Override
    void run(Console console) throws IOException {
        console.print(Printable.lines(Draft.of(folder)));
    }
}
