package org.flinkcypher.expression;

import java.util.function.IntFunction;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.LimitException;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Fills a column a row at a time, where no unboxed loop fits. */
final class RowLoop {
    /**
     * A failing row may yet be retracted, so it does not halt its step. But reaching a limit is slow, and a query that
     * does so for every row of a batch would seem to hang.
     */
    private static final int LIMITS_TOLERATED = 20;

    private final Expression site;

    RowLoop(Expression site) {
        this.site = site;
    }

    Column run(KernelRows rows, IntFunction<@Nullable Object> valueOf) {
        Column values = new Column(rows.size);
        int limitsReached = 0;
        for (int row = 0; row < rows.size; row++) {
            PausableThread.offerPause();
            try {
                values.add(rows.cause(row) == null ? valueOf.apply(row) : null);
            } catch (EvaluationException e) {
                if (e instanceof LimitException && ++limitsReached > LIMITS_TOLERATED) {
                    throw e.at(site);
                }
                rows.fail(row, e.at(site));
                values.addNull();
            }
        }
        return values;
    }
}
