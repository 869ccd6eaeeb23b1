package org.flinkcypher.jobs.definition;

import org.jspecify.annotations.Nullable;

/**
 * A file, a folder or a glob.
 *
 * @param name the path as the definition writes it
 * @param path the path for Flink's file systems
 * @param format null where each file's extension decides
 * @param follow whether {@code watch} goes on to read the files that appear later
 * @param disorder by how many milliseconds the rows of such a file may lag behind earlier ones and still be on time
 * @param movedFrom the earlier path of a followed folder whose files do not show that it is the same one
 */
public record FileSet(
        String name,
        String path,
        @Nullable String format,
        CsvOptions csv,
        boolean follow,
        long disorder,
        @Nullable String movedFrom)
        implements Source {

    /** Files that are read once. */
    public FileSet(String name, String path, @Nullable String format, CsvOptions csv) {
        this(name, path, format, csv, false, 0, null);
    }
}
