package org.flinkcypher.jobs.cli;

import java.io.File;
import java.io.IOException;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.output.UsageException;

/** Folders that an option names. */
final class Folders {
    private Folders() {}

    /** Makes the folder if it is missing, and returns a path that means the same on every machine. */
    static Path created(String folder, String contents) {
        Path path = new Path(folder);
        try {
            if (path.getFileSystem().mkdirs(path)) {
                return path.makeQualified(path.getFileSystem());
            }
        } catch (IOException e) {
            throw new UsageException("Cannot write " + contents + " to " + folder + ": " + e.getMessage());
        }
        throw new UsageException("Cannot write " + contents + " to " + folder + ".");
    }

    /** One spelling of a local path. An address with a scheme stays as it is. */
    static String absolute(String path) {
        return path.contains("://")
                ? path
                : new File(path).toPath().toAbsolutePath().normalize().toString();
    }
}
