package org.flinkcypher.operator;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.expression.FailureListener;
import org.flinkcypher.state.column.Batch;

/** Reports the first error of each row of one batch, with the row's weight, so that retracting the row takes it back. */
public final class FailedRows implements FailureListener {
    private final OperatorContext context;
    private final Batch rows;
    private final IntFunction<List<Object>> inputRow;
    private final BitSet failed = new BitSet(0);

    /** @param inputRow gives the operator's input columns for one of the rows */
    public FailedRows(OperatorContext context, Batch rows, IntFunction<List<Object>> inputRow) {
        this.inputRow = inputRow;
        this.context = context;
        this.rows = rows;
    }

    @Override
    public void at(int row, EvaluationException error) {
        if (!failed.get(row)) {
            failed.set(row);
            context.fail(error, inputRow.apply(row), rows.weight(row));
        }
    }

    /** The rows of {@code results} that did not fail. */
    Batch without(Batch results) {
        if (failed.isEmpty()) {
            return results;
        }
        int[] kept = new int[results.size()];
        int count = 0;
        for (int row = failed.nextClearBit(0); row < kept.length; row = failed.nextClearBit(row + 1)) {
            kept[count++] = row;
        }
        return results.gather(kept, count);
    }
}
