package org.flinkcypher.operator.join;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Netting;

/** The edges that a step which takes rounds follows: indexes of rows (near end, far end, ...) on consecutive ports. */
public final class EdgeIndexes {
    private final OperatorContext context;
    private final List<Side> sides = new ArrayList<>();
    private final int rowWidth;
    private final Pairing following;
    private final Netting changes;

    /** @param rowWidth of the rows that follow the edges, whose first column is a node */
    public EdgeIndexes(OperatorContext context, int firstPort, List<List<Integer>> columnsByPort, int rowWidth) {
        this.context = context;
        this.rowWidth = rowWidth;
        for (List<Integer> columns : columnsByPort) {
            int port = firstPort + sides.size();
            sides.add(new Side(JoinSpec.Keys.ONE_ID, columns, context.index(port), context.indexedSince(port)));
        }
        int edgeWidth = columnsByPort.get(0).size();
        following = new Pairing(
                IntStream.range(0, rowWidth + edgeWidth)
                        .filter(column -> column != rowWidth)
                        .toArray(),
                1,
                0,
                rowWidth,
                rowWidth);
        changes = new Netting(edgeWidth);
    }

    /** The column of the far end in what {@link #follow} hands over. The edge's other columns come after it. */
    public int farEnd() {
        return rowWidth;
    }

    /** Pairs each row with the edges that its node has after this snapshot. */
    public void follow(Batch rows, Consumer<Batch> pairs) {
        for (Side side : sides) {
            following.pair(rows, side.at(context.time()), (found, unused) -> pairs.accept(found));
        }
    }

    /** Hands over this snapshot's changes, netted. */
    public void changes(Consumer<Batch> consumer) {
        for (Side side : sides) {
            side.at(context.time()).changes(group -> {
                group.forEach(changes::add);
                changes.drain(consumer);
            });
        }
    }
}
