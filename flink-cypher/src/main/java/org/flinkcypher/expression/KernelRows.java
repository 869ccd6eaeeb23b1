package org.flinkcypher.expression;

import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** The rows that a kernel works on, a batch or some rows of it, with the first failure of each. */
final class KernelRows {
    final int size;

    private final Batch batch;

    /** Which rows of the batch these are; null for all. */
    private final int @Nullable [] chosen;

    private final @Nullable Column[] gathered;
    private @Nullable EvaluationException @Nullable [] failures;

    KernelRows(Batch batch) {
        this(batch, null, batch.size());
    }

    private KernelRows(Batch batch, int @Nullable [] chosen, int size) {
        this.batch = batch;
        this.chosen = chosen;
        this.size = size;
        this.gathered = new Column[chosen == null ? 0 : batch.width()];
    }

    /** The given rows of these, which must ascend, with no failures yet. */
    KernelRows subset(int[] rows, int count) {
        if (count == size) {
            return afresh();
        }
        int[] inBatch = new int[count];
        for (int i = 0; i < count; i++) {
            inBatch[i] = chosen == null ? rows[i] : chosen[rows[i]];
        }
        return new KernelRows(batch, inBatch, count);
    }

    /** The same rows, with no failures yet. */
    KernelRows afresh() {
        return new KernelRows(batch, chosen, size);
    }

    int[] all() {
        int[] rows = new int[size];
        for (int row = 0; row < size; row++) {
            rows[row] = row;
        }
        return rows;
    }

    Column column(int index) {
        if (chosen == null) {
            return batch.column(index);
        }
        Column column = gathered[index];
        if (column == null) {
            column = batch.column(index).gather(chosen, size);
            gathered[index] = column;
        }
        return column;
    }

    void fail(int row, EvaluationException failure) {
        if (failures == null) {
            failures = new EvaluationException[size];
        }
        if (failures[row] == null) {
            failures[row] = failure;
        }
    }

    boolean anyFailed() {
        return failures != null;
    }

    @Nullable
    EvaluationException cause(int row) {
        return failures == null ? null : failures[row];
    }
}
