package org.flinkcypher.expression;

import java.util.List;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** An expression over the rows of batches. It is for one thread. */
public final class BatchExpression {
    private final Kernel kernel;

    private BatchExpression(Kernel kernel) {
        this.kernel = kernel;
    }

    /** The layout names the variable in each column. */
    public static BatchExpression compile(Expression expression, List<Variable> layout) {
        return new BatchExpression(new KernelCompiler(layout).compile(expression));
    }

    /** A row that fails gives null. The result may be a column of the batch. */
    public Column evaluate(Batch batch, FailureListener failures) {
        KernelRows rows = new KernelRows(batch);
        Column values = kernel.evaluate(rows);
        if (!rows.anyFailed()) {
            return values;
        }
        Column sound = new Column(rows.size);
        for (int row = 0; row < rows.size; row++) {
            EvaluationException failure = rows.cause(row);
            if (failure == null) {
                sound.addFrom(values, row);
            } else {
                sound.addNull();
                failures.at(row, failure);
            }
        }
        return sound;
    }
}
