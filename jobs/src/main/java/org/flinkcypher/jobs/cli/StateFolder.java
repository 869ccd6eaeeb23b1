package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.flinkcypher.jobs.output.UsageException;

/** Where the shell's history and, unless told otherwise, checkpoints are kept. Only its owner may read it. */
final class StateFolder {
    private StateFolder() {}

    static Path create() {
        String given = System.getenv("XDG_STATE_HOME");
        Path parent = given == null || given.isEmpty()
                ? Path.of(System.getProperty("user.home"), ".local", "state")
                : Path.of(given);
        Path folder = parent.resolve("flink-cypher");
        try {
            return Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new UsageException(
                    "Cannot create " + folder + ". Set XDG_STATE_HOME to a folder that can be written to.");
        }
    }
}
