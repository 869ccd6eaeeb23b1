package org.flinkcypher.operator.aggregate;

import com.google.common.math.LongMath;
import java.util.stream.IntStream;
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
 * <p>In a long partition most changes fall far behind the window. Those past a fence row wait in a {@link Backlog}, and
 * go into the tree together, netted and while its pages are in the processor's cache.
 *
 * <p>State: all input rows, in one sorted bag and one backlog a partition.
 */
final class TopOperator implements Operator {
    private static final int ROOT = 0;
    private static final int BACKLOG = 1;

    /** Rows between the window and the fence, beyond the window's own length. */
    private static final int MARGIN = 16;

    private final TopSpec spec;
    private final OperatorContext context;
    private final long end;
    private final long horizon;
    private final long fence;
    private final RowOrder order;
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
                .table(context.stateName("partitions"), spec.partition().size(), 2, SortedPage.CODEC);
        fence = LongMath.saturatedAdd(LongMath.saturatedMultiply(end, 2), MARGIN);
        order = new RowOrder(spec.width(), spec.order());
        bags = new SortedBags(order, context, "pages");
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
            applyOrDefer(key, stored, root, changes, row);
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

    private void applyOrDefer(long key, RowTable.Row stored, SortedPage root, Batch changes, int row) {
        SortedPage page = (SortedPage) stored.edit(BACKLOG);
        if (page != null) {
            Backlog backlog = new Backlog(page, order);
            if (backlog.size() < Math.min(Backlog.MOST_ROWS, root.total())) {
                if (backlog.defer(changes, row)) {
                    stored.grew(page.bytesOfEntry());
                    return;
                } else if (backlog.rowsAhead() + changes.weight(row) > end) {
                    backlog.noteAhead(apply(key, root, changes, row));
                    return;
                }
            }
            stored.set(BACKLOG, null);
            backlog.drain(rows -> IntStream.range(0, rows.size()).forEach(i -> apply(key, root, rows, i)));
        }
        apply(key, root, changes, row);
        if (root.total() / 4 > fence) {
            bags.visit(
                    key,
                    root,
                    fence,
                    fence + 1,
                    (leaf, entry, weight) -> stored.setMutable(BACKLOG, Backlog.newPage(leaf.row(entry), fence + 1)));
        }
    }

    /** Gives the weight that went in, which is 0 for a retraction that is early. */
    private long apply(long key, SortedPage root, Batch changes, int row) {
        long weight = changes.weight(row);
        if (bags.add(key, root, changes.columns(), row, weight, horizon) < 0) {
            bags.add(key, root, changes.columns(), row, -weight);
            early.addRow(changes, row, weight);
            return 0;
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
        return weight;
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
