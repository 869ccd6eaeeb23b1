package org.flinkcypher.jobs.output;

import java.io.IOException;
import org.flinkcypher.state.column.Batch;

/** Writes the result of one query to one stream. */
public interface ResultWriter {
    /** A row's weight is its {@code diff} where changes are written, and otherwise how often it is repeated. */
    void write(long time, Batch rows) throws IOException;

    /** The snapshots through {@code time} are whole. A text format hands all that it holds to its stream. */
    void complete(long time) throws IOException;

    /** Writes all that is left. */
    void finish() throws IOException;
}
