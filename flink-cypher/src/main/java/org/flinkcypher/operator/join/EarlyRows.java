package org.flinkcypher.operator.join;

import java.util.function.Consumer;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.page.RowBuffer;

/** Rows of the initial snapshot that must wait, because they come before the index that they probe is whole. */
final class EarlyRows {
    private final RowBuffer rows;
    private final int[] route;
    private final Consumer<Batch> out;
    private boolean indexIsWhole;

    EarlyRows(OperatorContext context, int[] route, int width, Consumer<Batch> out) {
        this.out = out;
        rows = new RowBuffer(context.state(), context.stateName("early"), width);
        this.route = route;
    }

    void accept(Batch batch) {
        if (indexIsWhole) {
            out.accept(batch);
        } else {
            rows.add(batch.keys(route), batch);
        }
    }

    void indexIsWhole() {
        indexIsWhole = true;
    }

    /** As {@link Operator#loadSome}. */
    boolean releaseSome() {
        return rows.drainSome((keys, batch) -> out.accept(batch));
    }

    void suspend() {
        rows.spill();
    }
}
