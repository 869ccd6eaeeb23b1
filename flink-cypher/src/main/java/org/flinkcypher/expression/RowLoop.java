package org.flinkcypher.expression;

import java.util.function.IntFunction;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.LimitException;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Fills a column a row at a time, where no unboxed loop fits. */
final class RowLoop {
    /**
     * A failing row may yet be retracted, so it does not end the job. But reaching a limit is slow, and a query that
     * does so for every row would seem to hang.
     */
    private static final int LIMITS_TOLERATED = 20;

    private int limitsReached;

    Column run(Rows rows, IntFunction<@Nullable Object> valueOf) {
        Column values = new Column(rows.size);
        for (int row = 0; row < rows.size; row++) {
            try {
                values.add(rows.cause(row) == null ? valueOf.apply(row) : null);
            } catch (EvaluationException e) {
                if (e instanceof LimitException && ++limitsReached > LIMITS_TOLERATED) {
                    throw e;
                }
                rows.fail(row, e);
                values.addNull();
            }
        }
        return values;
    }
}
