package org.flinkcypher.operator.aggregate;

import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.table.RowTable;

/** The state of one aggregate for the groups that a snapshot touches, by their numbers. Between snapshots it is in cells. */
interface Accumulator extends Footprint {
    int cellCount();

    /** Makes room for so many groups. New ones are empty. */
    default void reserve(int groups) {}

    /** Forgets all groups. */
    void clear();

    /** Adds weighted rows to their groups. {@code keys} holds the routing key of each group. */
    void add(int[] groups, long[] keys, Batch rows);

    /** Appends a group's value, or throws an {@link org.flinkcypher.error.EvaluationException} and appends nothing. */
    void appendResult(int group, long key, Column target);

    void load(int group, RowTable.Row row, int firstCell);

    void store(int group, RowTable.Row row, int firstCell);

    /** An accumulator whose states add up, and so can be sent on in place of the rows. */
    interface Additive extends Accumulator {
        /** Appends a group's state to {@link #cellCount} columns. */
        void appendState(int group, Column[] target, int firstColumn);

        /** Adds weighted states to their groups. */
        void merge(int[] groups, Batch states, int firstColumn);
    }
}
