package org.flinkcypher.jobs.source.reader;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.definition.FileSet;

/**
 * Where a followed folder is.
 *
 * @param path absolute, as it is shown; empty where it is not known
 * @param inode which a local folder keeps when it is renamed; empty for any other
 */
record FolderPlace(String path, String inode) {
    static final FolderPlace UNKNOWN = new FolderPlace("", "");

    static FolderPlace of(FileSet set) {
        Path path = new Path(set.path());
        return new FolderPlace(absolute(set.path()), "file".equals(path.toUri().getScheme()) ? inode(path) : "");
    }

    /** Leaves out a user and password, which no checkpoint may hold. */
    static String absolute(String path) {
        return new Path(path).toString().replaceFirst("^file:/+", "/").replaceFirst("(?<=://)([^/:@]*):[^/]*@", "$1@");
    }

    boolean isSameAs(FolderPlace other) {
        return path.equals(other.path) || (!inode.isEmpty() && inode.equals(other.inode));
    }

    private static String inode(Path path) {
        try {
            BasicFileAttributes folder =
                    Files.readAttributes(java.nio.file.Path.of(path.getPath()), BasicFileAttributes.class);
            return Objects.toString(folder.fileKey(), "");
        } catch (IOException aGlob) {
            return "";
        }
    }
}
