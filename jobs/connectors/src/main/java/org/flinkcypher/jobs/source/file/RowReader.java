package org.flinkcypher.jobs.source.file;

import java.io.Closeable;
import java.io.IOException;

/** Reads the records of one chunk into a {@link Row}. */
public interface RowReader extends Closeable {
    /** The most bytes, or characters, that one record of a text file may have. */
    int MAX_RECORD_SIZE = 4 << 20;

    /**
     * Moves to the next record, or returns false at the end.
     *
     * @throws BadDataException if this record is bad, but the next can be read
     * @throws IOException if nothing more can be read
     */
    boolean next() throws IOException;

    /** The record's number in the whole file: rising, from 1, and the same however the file is cut into chunks. */
    long position();

    /** Where the record stands, for a message. */
    default String place() {
        return "row " + position();
    }
}
