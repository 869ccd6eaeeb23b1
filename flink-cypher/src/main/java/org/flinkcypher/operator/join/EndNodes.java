package org.flinkcypher.operator.join;

import java.util.Arrays;
import java.util.function.Consumer;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Netting;
import org.jspecify.annotations.Nullable;

/** The nodes at one end of a table's relationships. Implied ones always exist, and have no index. */
final class EndNodes {
    private static final int PORT = 1;

    private final OperatorContext context;
    private final @Nullable Side nodes;
    private final Netting netting = new Netting(1);

    EndNodes(OperatorContext context, boolean implied) {
        this.context = context;
        nodes = implied ? null : Side.whole(JoinSpec.Keys.ONE_ID, 1, context.index(PORT));
    }

    /** Whether the node in each row's first column exists after this snapshot. */
    boolean[] exist(Batch rows) {
        if (nodes != null) {
            return nodes.at(context.time()).contains(rows);
        }
        boolean[] all = new boolean[rows.size()];
        Arrays.fill(all, true);
        return all;
    }

    /** Hands over the nodes that come in this snapshot with weight 1, and those that go with -1. */
    void comingAndGoing(Consumer<Batch> out) {
        if (nodes != null) {
            nodes.at(context.time()).changes(changes -> {
                changes.forEach(netting::add);
                netting.drain(out);
            });
        }
    }
}
