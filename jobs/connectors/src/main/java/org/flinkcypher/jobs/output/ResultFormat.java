package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;

/** A way to write results as bytes. */
public interface ResultFormat extends Serializable {
    /** Of its files, without the dot. */
    String extension();

    /** Whether it may go to a terminal, and share a stream with the results of other queries. */
    boolean isText();

    /** Whether the layout of a file depends on all its rows, so that files written in parallel might not agree. */
    default boolean needsAllRows(ResultLayout layout) {
        return false;
    }

    /** Starts one file, or one query's part of standard output. The writer never closes {@code out}. */
    ResultWriter open(OutputStream out, ResultLayout layout) throws IOException;

    /** Whether it is laid out for people, who want one file and not many parts. */
    default boolean isForReading() {
        return false;
    }
}
