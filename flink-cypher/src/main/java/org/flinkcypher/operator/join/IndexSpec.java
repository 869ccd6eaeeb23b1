package org.flinkcypher.operator.join;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.csr.Csr;

/**
 * Keeps the right side of the delta plan's joins that read the same rows by the same key in one stage. It emits nothing.
 * Changes go in at the snapshot's end: after the joins that want the rows as they were have run, since their input
 * comes from an earlier stage, and before the others do.
 */
public record IndexSpec(int width) implements OperatorSpec {
    static final String STATE = "rows";

    private static final JoinSpec.Keys BY_ID = new JoinSpec.Keys(1, true);

    @Override
    public Operator create(OperatorContext context) {
        Csr csr = context.state().csr(context.stateName(STATE), Side.storedWidth(BY_ID, width));
        Side rows = new Side(BY_ID, width, csr);
        List<Batch> arrived = new ArrayList<>();
        return new Operator() {
            @Override
            public void accept(int port, Batch changes) {
                if (context.time() == Snapshots.INITIAL) {
                    rows.add(changes);
                } else {
                    arrived.add(changes);
                }
            }

            @Override
            public void endSnapshot() {
                arrived.forEach(rows::add);
                arrived.clear();
            }
        };
    }
}
