package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.util.List;

/** A format of typed table files. Formats are found by {@link java.util.ServiceLoader}. */
public interface FileFormat {
    /** The extensions of its files, in lower case. Each also names the format in a definition. */
    List<String> extensions();

    /** Reads as little as it takes to know the columns. An exception's message is shown after the file's name, and an {@link java.io.EOFException} says that the file is cut short. */
    TableFile inspect(DataFile file) throws IOException;
}
