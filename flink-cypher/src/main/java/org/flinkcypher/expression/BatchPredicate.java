package org.flinkcypher.expression;

import java.util.List;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.state.column.Batch;

/** A condition on the rows of batches. A value that is neither a boolean nor null is a failure. It is for one thread. */
public final class BatchPredicate {
    private final Kernel kernel;

    private BatchPredicate(Kernel kernel) {
        this.kernel = kernel;
    }

    /** The layout names the variable in each column. */
    public static BatchPredicate compile(Expression predicate, List<Variable> layout) {
        return new BatchPredicate(new KernelCompiler(layout).condition(predicate));
    }

    /** Writes the rows for which it is true, in order, to an array as long as the batch, and returns their number. */
    public int select(Batch batch, int[] rowsOut, FailureListener failures) {
        KernelRows rows = new KernelRows(batch);
        long[] truths = kernel.evaluate(rows).bits();
        int count = 0;
        if (!rows.anyFailed()) {
            for (int row = 0; row < rows.size; row++) {
                rowsOut[count] = row;
                count += (int) truths[row];
            }
            return count;
        }
        for (int row = 0; row < rows.size; row++) {
            EvaluationException failure = rows.cause(row);
            if (failure != null) {
                failures.at(row, failure);
            } else if (truths[row] != 0) {
                rowsOut[count++] = row;
            }
        }
        return count;
    }
}
