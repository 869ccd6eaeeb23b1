package org.flinkcypher.jobs.output.folder;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** The files of one folder, by name, on any of Flink's file systems. */
record OutputFiles(Path path) implements Serializable {
    private static final int LISTING_ATTEMPTS = 100;

    /** Sorted, and empty if there is no such folder. */
    List<String> names() throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                FileStatus[] files = files().exists(path) ? files().listStatus(path) : null;
                return Stream.of(files == null ? new FileStatus[0] : files)
                        .map(file -> file.getPath().getName())
                        .sorted()
                        .toList();
            } catch (FileNotFoundException renamedWhileListing) {
                if (attempt == LISTING_ATTEMPTS) {
                    throw renamedWhileListing;
                }
            }
        }
    }

    /** The result files, hidden ones too. */
    List<PartName> parts() throws IOException {
        return names().stream().flatMap(name -> PartName.parse(name).stream()).toList();
    }

    boolean has(String name) throws IOException {
        return files().exists(file(name));
    }

    InputStream open(String name) throws IOException {
        return files().open(file(name));
    }

    FSDataOutputStream create(String name) throws IOException {
        return files().create(file(name), FileSystem.WriteMode.OVERWRITE);
    }

    void rename(String from, String to) throws IOException {
        if (!files().rename(file(from), file(to)) && !has(to)) {
            throw new IOException("Cannot rename " + file(from).getPath() + ". Is another job writing to that folder?");
        }
    }

    /** Deletes a file, or a folder with all in it. */
    void delete(String name) throws IOException {
        if (!files().delete(file(name), true) && has(name)) {
            throw new IOException("Cannot remove " + file(name).getPath());
        }
    }

    Path file(String name) {
        return new Path(path, name);
    }

    private FileSystem files() throws IOException {
        return path.getFileSystem();
    }
}
