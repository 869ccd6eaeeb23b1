package org.flinkcypher.operator.aggregate;

import com.google.common.math.LongMath;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Netting;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.table.RowTable;

/**
 * Keeps a window of positions current. With first(k) the first k positions of a partition:
 *
 * <pre>
 * window = first(skip + limit) - first(skip)
 * </pre>
 *
 * A row that comes at a position below k enters first(k) and pushes as much weight out at its end; one that leaves
 * pulls as much in. So a change costs one path of a tree, however long the partition or the window is. A retraction
 * that comes before its row waits for the snapshot's end, which keeps every position meaningful.
 *
 * <p>State: all input rows, in one sorted bag a partition.
 */
final class TopOperator implements Operator {
    private static final int ROOT = 0;

    private final TopSpec spec;
    private final OperatorContext context;
    private final long end;
    private final long horizon;
    private final RowTable partitions;
    private final SortedBags bags;
    private final BatchBuilder early;
    private final BatchBuilder moved;
    private final Netting output;

    TopOperator(TopSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        end = spec.end();
        horizon = end == Long.MAX_VALUE ? spec.skip() : end;
        partitions = context.state()
                .table(context.stateName("partitions"), spec.partition().size(), 1, SortedPage.CODEC);
        bags = new SortedBags(new RowOrder(spec.width(), spec.order()), context, "pages");
        early = new BatchBuilder(spec.width());
        moved = new BatchBuilder(spec.width());
        output = new Netting(spec.width());
    }

    @Override
    public void accept(int port, Batch changes) {
        long[] keys = Routing.keys(changes, spec.route());
        Column[] partition = Routing.canonical(changes, spec.partition());
        boolean byShard = !spec.partition().containsAll(spec.route());
        Shards shards = context.shards();
        for (int row = 0; row < changes.size(); row++) {
            long key = byShard ? shards.keyIn(shards.of(keys[row])) : keys[row];
            RowTable.Row stored = partitions.findOrInsert(key, partition, row);
            SortedPage root = (SortedPage) stored.edit(ROOT);
            if (root == null) {
                root = bags.newBag();
                stored.setMutable(ROOT, root);
            }
            apply(key, root, changes, row);
            if (root.isEmpty()) {
                stored.remove();
            }
        }
        output.add(moved.build());
    }

    @Override
    public void endSnapshot() {
        if (!early.isEmpty()) {
            accept(0, early.build());
            if (!early.isEmpty()) {
                throw new IllegalStateException("Retracted rows that never came: " + early.build());
            }
        }
        output.drain(context::emit);
    }

    private void apply(long key, SortedPage root, Batch changes, int row) {
        long weight = changes.weight(row);
        if (bags.add(key, root, changes.columns(), row, weight, horizon) < 0) {
            bags.add(key, root, changes.columns(), row, -weight);
            early.addRow(changes, row, weight);
            return;
        }
        long position = bags.position();
        if (end == Long.MAX_VALUE) {
            moved.addRow(changes, row, weight);
        } else if (position < end) {
            shift(key, root, changes, row, position, end, 1);
        }
        if (position < spec.skip()) {
            shift(key, root, changes, row, position, spec.skip(), -1);
        }
    }

    /** Records, times {@code sign}, what a change that the bag already holds has done to its first positions. */
    private void shift(long key, SortedPage root, Batch changes, int row, long position, long count, int sign) {
        long weight = changes.weight(row);
        long inside = Math.min(Math.abs(weight), count - position);
        int direction = sign * Long.signum(weight);
        moved.addRow(changes, row, direction * inside);
        long to = LongMath.saturatedAdd(count, Math.max(weight, 0));
        bags.visit(key, root, to - inside, to, (leaf, entry, displaced) -> {
            for (int c = 0; c < spec.width(); c++) {
                leaf.appendTo(entry, c, moved.column(c));
            }
            moved.endRow(-direction * displaced);
        });
    }
}
