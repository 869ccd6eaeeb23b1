package org.flinkcypher.expression;

import java.util.List;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.Limits;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/** An expression over one row of boxed values. It is for one thread. */
public final class RowExpression {
    private final Closure closure;
    private final Frame frame;
    private final int[] reads;

    /** Whether the value may be one that the expression has put together, and so may be of any size. */
    private final boolean builds;

    private RowExpression(Expression expression, List<Variable> layout) {
        ClosureCompiler compiler = new ClosureCompiler(layout);
        closure = compiler.compile(expression);
        frame = compiler.newFrame();
        reads = compiler.columnsRead();
        builds = ClosureCompiler.mayNest(expression);
    }

    /** The layout names the variable of each value. */
    public static RowExpression compile(Expression expression, List<Variable> layout) {
        return new RowExpression(expression, layout);
    }

    /** @throws EvaluationException where it fails on these values */
    public @Nullable Object evaluate(@Nullable Object... values) {
        for (int column : reads) {
            frame.slots[column] = values[column];
        }
        return run();
    }

    @Nullable
    Object evaluate(KernelRows rows, int row) {
        for (int column : reads) {
            frame.slots[column] = rows.column(column).get(row);
        }
        return run();
    }

    private @Nullable Object run() {
        frame.iterations = 0;
        Object value = closure.evaluate(frame);
        if (builds) {
            Limits.checkNested(value);
        }
        return value;
    }
}
