package org.flinkcypher.operator.join;

import java.util.function.IntPredicate;
import org.flinkcypher.state.column.Batch;

/** Picks rows from a batch. */
final class Rows {
    private Rows() {}

    static Batch where(Batch rows, IntPredicate test) {
        int[] picked = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < picked.length; row++) {
            if (test.test(row)) {
                picked[count++] = row;
            }
        }
        return count == picked.length ? rows : rows.gather(picked, count);
    }
}
