package org.flinkcypher.benchmark.data;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files and folders that are made once. One that exists is whole. */
public final class Cached {
    private Cached() {}

    public interface Maker {
        void make(Path path) throws Exception;
    }

    public static Path make(Path path, Maker maker) throws Exception {
        if (!Files.exists(path)) {
            System.err.println("Preparing " + path);
            Path partial = path.resolveSibling(path.getFileName() + ".partial");
            Files.createDirectories(partial.getParent());
            delete(partial);
            maker.make(partial);
            Files.move(partial, path);
        }
        return path;
    }

    public static void delete(Path path) throws IOException {
        if (Files.exists(path)) {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
