package org.flinkcypher.jobs.cli;

import java.nio.file.Path;
import org.flinkcypher.jobs.output.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A server's password. It is never an argument, which other users of the machine could see. */
final class PasswordOption {
    static final String VARIABLE = "FLINK_CYPHER_PASSWORD";

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "Its first line is the server's password. Default: the variable " + VARIABLE + ", or none.")
    @Nullable
    Path file;

    @Nullable
    String read() {
        String password = file == null
                ? System.getenv(VARIABLE)
                : TextFiles.read(file, "password file").lines().findFirst().orElse("");
        if (password != null && password.isEmpty()) {
            throw new UsageException("The password in " + (file == null ? VARIABLE : file) + " is empty.");
        }
        return password;
    }
}
