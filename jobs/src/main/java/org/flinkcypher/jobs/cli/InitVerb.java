package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.source.survey.Draft;
import org.flinkcypher.jobs.terminal.Console;
import org.flinkcypher.jobs.terminal.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Draft a graph definition for a folder of files.",
        footer = "  flink-cypher init data --out data/graph.yaml")
final class InitVerb extends Verb {
    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The folder. Default: the working directory.")
    String folder = ".";

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description =
                    "Save it as this new file, with paths that lead from there. Default: print it, with absolute paths.")
    @Nullable
    String out;

    @Override
    void run(Console console) throws IOException {
        if (out == null) {
            console.print(Printable.lines(Draft.of(folder, null)));
            return;
        }
        Path file = Paths.of(out);
        if (file.getFileSystem().exists(file)) {
            throw new UsageException(out + " exists already. Remove it, or name a new file.");
        }
        String draft = Draft.of(folder, file.getParent()) + "\n";
        try (OutputStream saved = file.getFileSystem().create(file, FileSystem.WriteMode.NO_OVERWRITE)) {
            saved.write(draft.getBytes(StandardCharsets.UTF_8));
        }
    }
}
