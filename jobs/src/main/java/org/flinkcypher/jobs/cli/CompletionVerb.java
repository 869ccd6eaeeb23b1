package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.util.Objects;
import org.flinkcypher.jobs.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a script that completes these commands in bash and zsh.",
        footer = "  source <(flink-cypher completion)")
final class CompletionVerb extends Verb {
    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    void run(Console console) throws IOException {
        CommandLine root = Objects.requireNonNull(spec).root().commandLine();
        console.print(AutoComplete.bash(root.getCommandName(), root));
    }
}
