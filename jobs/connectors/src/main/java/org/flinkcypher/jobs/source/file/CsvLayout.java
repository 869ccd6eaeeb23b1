package org.flinkcypher.jobs.source.file;

import java.io.Serializable;
import java.util.List;

/**
 * How one delimited file is laid out.
 *
 * @param delimiter {@link #WHITESPACE} stands for any run of spaces and tabs
 * @param comment the character that starts a comment line, or empty
 * @param padded whether spaces around a field are no part of it
 * @param firstDataLine the line after the titles and the header
 * @param leastWidth how many fields a whole row has at least
 */
record CsvLayout(
        char delimiter, String comment, boolean padded, long firstDataLine, List<String> columns, int leastWidth)
        implements Serializable {
    static final char WHITESPACE = ' ';
    static final int MAX_COLUMNS = 10_000;

    boolean isWhitespace() {
        return delimiter == WHITESPACE;
    }
}
