package org.flinkcypher.jobs.definition;

import java.io.File;
import java.net.URI;
import java.util.Objects;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Turns the paths that users write into paths for Flink's file systems. */
public final class Paths {
    private Paths() {}

    /** A path of the command line: a URI, or a local path from the working directory. */
    public static Path of(String path) {
        try {
            return hasScheme(path) ? new Path(path) : local(new File(path));
        } catch (IllegalArgumentException wrong) {
            throw new DefinitionException("'" + path + "' is not a path");
        }
    }

    /** A path that the file {@code definition} names. */
    static Path beside(Path definition, String path) {
        if (hasScheme(path) || new File(path).isAbsolute()) {
            return of(path);
        }
        return new Path(definition.getParent(), "./" + path);
    }

    /** The path for a definition in {@code folder}, or for one anywhere if that is null or in another file system. */
    public static String written(Path path, @Nullable Path folder) {
        URI uri = path.toUri();
        if (folder == null
                || !uri.getScheme().equals(folder.toUri().getScheme())
                || !Objects.equals(uri.getAuthority(), folder.toUri().getAuthority())) {
            return "file".equals(uri.getScheme()) ? path.getPath() : path.toString();
        }
        return new File(folder.getPath())
                .toPath()
                .relativize(new File(path.getPath()).toPath())
                .toString();
    }

    /** The path as a user would write it. */
    public static String shown(Path path) {
        if (!"file".equals(path.toUri().getScheme())) {
            // A password may stand before the host.
            return path.toString().replaceFirst("(?<=://)([^/:@]*):[^/]*@", "$1@");
        }
        String here = new File("").getAbsolutePath() + "/";
        return path.getPath().startsWith(here) ? path.getPath().substring(here.length()) : path.getPath();
    }

    private static boolean hasScheme(String path) {
        return path.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:/.*");
    }

    private static Path local(File file) {
        return new Path("file", null, file.getAbsolutePath());
    }
}
