package org.flinkcypher.operator.aggregate;

import com.google.common.math.LongMath;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Netting;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.HeapClaim;
import org.flinkcypher.state.page.RowBuffer;
import org.flinkcypher.state.table.RowTable;
import org.jspecify.annotations.Nullable;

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
 * <p>In a long partition most changes fall far behind the window. So the tree holds only the rows up to a <em>fence</em>
 * row, and the others go to the {@link Backlog}, at the cost of one comparison. If the tree grows long, the fence moves
 * forward. If it no longer fills the window at a snapshot's end, the fence moves back. That reads the partition's whole
 * backlog, so the tree is several times as long from then on, and no partition is read more than a few times.
 *
 * <p>State: all input rows, in one sorted bag a partition or in the backlog.
 */
final class TopOperator implements Operator {
    // The cells of a partition: its tree, its fence as a page of one row, and the weight that its tree is trimmed to.
    private static final int ROOT = 0;
    private static final int FENCE = 1;
    private static final int LENGTH = 2;

    /** A tree may be this many times its length before it is trimmed, and becomes so after it has run short. */
    private static final int GROWTH = 4;

    /** Rows between the window and the fence, beyond the window's own length. */
    private static final int MARGIN = 8;

    /** Over paged state, the rest of a snapshot with more rows than this is first sorted by key. */
    private static final int MOST_ROWS_AS_THEY_COME = 1 << 14;

    private final TopSpec spec;
    private final OperatorContext context;
    private final long end;
    private final long horizon;
    private final long firstLength;
    private final SortOrder order;
    private final RowTable partitions;
    private final SortedBags bags;
    /** Where each shard has one partition at most, its fence if that is known. It saves most rows a visit to the table. */
    private final @Nullable SortedPage[] fenceOfShard;

    private final Backlog backlog;
    private final HeapClaim claim;
    private final RowBuffer deferred;
    private final BatchBuilder early;
    private final RowBuffer allEarly;
    /** A row of each partition whose tree has run short in this snapshot. */
    private final RowBuffer runShort;

    private final BatchBuilder moved;
    private final Netting output;
    private long rowsInSnapshot;

    TopOperator(TopSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        end = spec.end();
        horizon = end == Long.MAX_VALUE ? spec.skip() : end;
        partitions = context.state()
                .table(context.stateName("partitions"), spec.partition().size(), 3, SortedPage.CODEC);
        firstLength = LongMath.saturatedAdd(LongMath.saturatedMultiply(end, 2), MARGIN);
        order = new SortOrder(spec.width(), spec.order());
        bags = new SortedBags(order, context.state(), context.stateName("pages"));
        claim = new HeapClaim(context.state(), () -> context.stateName("heap"));
        deferred = new RowBuffer(context.state(), context.stateName("deferred"), spec.width());
        allEarly = new RowBuffer(context.state(), context.stateName("early"), spec.width());
        runShort = new RowBuffer(context.state(), context.stateName("short"), spec.width());
        fenceOfShard =
                new SortedPage[spec.partition().isEmpty() ? context.shards().count() : 0];
        backlog = new Backlog(spec, order, context);
        early = new BatchBuilder(spec.width());
        moved = new BatchBuilder(spec.width());
        output = new Netting(spec.width());
    }

    @Override
    public void accept(int port, Batch changes) {
        rowsInSnapshot += changes.size();
        if (claim.isBounded() && rowsInSnapshot > MOST_ROWS_AS_THEY_COME) {
            deferred.add(Routing.keys(changes, spec.route()), changes);
        } else {
            rankOrHold(changes);
        }
    }

    @Override
    public void suspend() {
        deferred.spill();
        allEarly.spill();
        runShort.spill();
        passOn();
    }

    @Override
    public void endSnapshot() {
        deferred.drain((keys, rows) -> rankOrHold(rows));
        allEarly.drain((keys, rows) -> rank(rows));
        if (!early.isEmpty()) {
            throw new IllegalStateException("Retracted rows that never came: " + early.build());
        }
        runShort.drain((keys, rows) -> {
            Column[] partition = Routing.canonical(rows, spec.partition());
            for (int row = 0; row < rows.size(); row++) {
                refill(keys[row], partition, row);
            }
        });
        netMoved();
        passOn();
        rowsInSnapshot = 0;
    }

    private void rankOrHold(Batch changes) {
        rank(changes);
        if (!early.isEmpty()) {
            Batch rows = early.build();
            allEarly.add(Routing.keys(rows, spec.route()), rows);
        }
    }

    private void rank(Batch changes) {
        long[] keys = Routing.keys(changes, spec.route());
        Column[] partition = Routing.canonical(changes, spec.partition());
        boolean byShard = !spec.partition().containsAll(spec.route());
        Shards shards = context.shards();
        int[] behind = new int[changes.size()];
        long[] keysBehind = new long[changes.size()];
        int count = 0;
        for (int row = 0; row < changes.size(); row++) {
            int shard = shards.of(keys[row]);
            long key = byShard ? keyOfShard(shards, shard) : keys[row];
            SortedPage fence = fenceOfShard.length > 0 ? fenceOfShard[shard] : null;
            RowTable.Row stored = null;
            if (fence == null) {
                stored = partitions.findOrInsert(key, partition, row);
                fence = (SortedPage) stored.get(FENCE);
                remember(key, fence);
            }
            if (fence != null && order.compare(changes.columns(), row, fence, 0) > 0) {
                keysBehind[count] = key;
                behind[count++] = row;
            } else {
                addAhead(key, stored != null ? stored : partitions.findOrInsert(key, partition, row), changes, row);
            }
        }
        backlog.add(keysBehind, changes.gather(behind, count));
        backlog.flush();
        netMoved();
    }

    /** The first keys of all shards have the same low bits in their positions, and would collide in a hash table. */
    private static long keyOfShard(Shards shards, int shard) {
        return Shards.keyAt(Shards.position(shards.keyIn(shard)) + shard);
    }

    private void addAhead(long key, RowTable.Row stored, Batch changes, int row) {
        SortedPage root = root(stored);
        boolean wasShort = isShort(root);
        apply(key, stored, root, changes, row);
        long length = length(stored);
        if (root.total() / GROWTH > length) {
            bags.trim(length, key, root, (leaf, entry, weight) -> backlog.add(key, leaf.row(entry), 0, weight));
            setFence(key, stored, bags.lastRow(key, root));
        } else if (stored.get(FENCE) == null) {
            if (root.isEmpty()) {
                stored.remove();
            }
        } else if (isShort(root) && !wasShort) {
            runShort.add(
                    new long[] {key},
                    new Batch(changes.gather(new int[] {row}, 1).columns(), Weights.ones(1), 1));
        }
    }

    /** Moves a partition's fence back, unless later changes of the snapshot have filled its tree again. */
    private void refill(long key, Column[] partition, int row) {
        RowTable.Row stored = partitions.find(key, partition, row);
        if (stored == null || stored.get(FENCE) == null || !isShort(root(stored))) {
            return;
        }
        SortedPage root = root(stored);
        long length = LongMath.saturatedMultiply(length(stored), GROWTH);
        stored.setLong(LENGTH, length);
        Column[] fence = backlog.rowAt(length, key, partition, row);
        setFence(key, stored, fence);
        backlog.remove(fence, key, partition, row, rows -> {
            for (int i = 0; i < rows.size(); i++) {
                apply(key, stored, root, rows, i);
            }
            netMoved();
        });
        if (root.isEmpty()) {
            stored.remove();
        } else if (fence == null) {
            stored.setLong(LENGTH, Math.max(length, root.total()));
        }
    }

    private boolean isShort(SortedPage root) {
        return root.total() <= end;
    }

    private long length(RowTable.Row stored) {
        return Math.max(firstLength, stored.getLong(LENGTH));
    }

    private SortedPage root(RowTable.Row stored) {
        SortedPage root = (SortedPage) stored.edit(ROOT);
        if (root == null) {
            root = bags.newBag();
            stored.setMutable(ROOT, root);
        }
        return root;
    }

    private void setFence(long key, RowTable.Row stored, Column @Nullable [] row) {
        SortedPage fence = null;
        if (row == null) {
            stored.set(FENCE, null);
        } else {
            fence = bags.newBag();
            fence.insert(0, row, 0, 1);
            stored.setMutable(FENCE, fence);
        }
        remember(key, fence);
    }

    private void remember(long key, @Nullable SortedPage fence) {
        if (fenceOfShard.length > 0) {
            fenceOfShard[context.shards().of(key)] = fence;
        }
    }

    private void netMoved() {
        Batch rows = moved.build();
        output.add(rows);
        if (claim.isBounded() && !rows.isEmpty()) {
            claim.set(output.size() * HeapClaim.bytesPerNettedRow(rows));
            if (claim.mustSpill()) {
                passOn();
            }
        }
    }

    private void passOn() {
        output.drain(context::emit);
        claim.release();
    }

    private void apply(long key, RowTable.Row stored, SortedPage root, Batch changes, int row) {
        long weight = changes.weight(row);
        int capacity = root.capacity();
        if (bags.add(key, root, changes.columns(), row, weight, horizon) < 0) {
            bags.add(key, root, changes.columns(), row, -weight);
            early.addRow(changes, row, weight);
            return;
        }
        if (root.capacity() > capacity && claim.isBounded()) {
            stored.grew((root.capacity() - capacity) * root.bytesOfEntry());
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
            if (moved.isFull()) {
                netMoved();
            }
        });
    }
}
