package org.flinkcypher.jobs.columnar;

import java.io.Closeable;
import java.io.IOException;
import org.flinkcypher.state.column.Column;

/** Writes rows whose column types are settled. */
interface ColumnarWriter extends Closeable {
    void write(Column[] columns, int row) throws IOException;

    /** Ends the file. The stream stays open. */
    void finish() throws IOException;
}
