package org.flinkcypher.differential;

import org.flinkcypher.state.column.Batch;

/** A running dataflow, as a store drives it. */
interface Job {
    void change(long time, int table, Batch changes);

    /** The table has no more rows in the initial snapshot. */
    void endTable(int table);

    void closeThrough(long time);
}
