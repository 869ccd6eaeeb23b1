package org.flinkcypher.operator.join;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.RowBuffer;

/**
 * The relationships of one table by one of their ends, in one subtask. Rows are (this end, the other end, ...). Those
 * with both ends are the index that hops read. The others are hidden, with one more column: whether the other end exists.
 *
 * <p>The table's {@link EndCheckSpec} and {@link AdjacencySpec} for this end share it. The former runs a round earlier, so
 * it can be some snapshots ahead of what the latter has written.
 */
final class Incidence {
    private static final int LAST_BITS = 4095;

    final VersionedCsr visible;
    final VersionedCsr hidden;

    /** By snapshot, the store's changes that are not yet in either of those. */
    final NavigableMap<Long, RowBuffer> unwritten = new TreeMap<>();

    private final int width;
    private final Pairing fetchVisible;
    private final Pairing fetchHidden;

    private Incidence(OperatorContext context, int width) {
        this.width = width;
        visible = new VersionedCsr(context.state(), context.stateName("visible"), width - 1);
        hidden = new VersionedCsr(context.state(), context.stateName("hidden"), width);
        fetchVisible = Pairing.fetching(1, width);
        fetchHidden = Pairing.fetching(1, width + 1);
    }

    static Incidence of(OperatorContext context, String name, int width) {
        return context.shared(name, Incidence.class, () -> new Incidence(context, width));
    }

    /** Hands over the visible relationships of some nodes, each times its node's weight. */
    void visibleOf(Batch nodes, Consumer<Batch> out) {
        Side rows = Side.whole(JoinSpec.Keys.ONE_ID, width, visible).at(Snapshots.NEVER);
        fetchVisible.pair(nodes, rows, (found, unused) -> out.accept(found));
    }

    /** The same for the hidden ones. */
    void hiddenOf(Batch nodes, Consumer<Batch> out) {
        Side rows = Side.whole(JoinSpec.Keys.ONE_ID, width + 1, hidden);
        fetchHidden.pair(nodes, rows, (found, unused) -> out.accept(found));
    }

    /** The same for all that the store held before a snapshot. */
    void storedOf(Batch nodes, long snapshot, Consumer<Batch> out) {
        visibleOf(nodes, out);
        hiddenOf(nodes, rows -> out.accept(withoutFlag(rows)));
        LongLongHashMap signs = new LongLongHashMap(nodes.size());
        // Nearly all rows are of other nodes, which their last bits show far sooner than a map does.
        boolean[] isLikely = new boolean[LAST_BITS + 1];
        for (int node = 0; node < nodes.size(); node++) {
            signs.put(nodes.column(0).bits(node), nodes.weight(node));
            isLikely[(int) nodes.column(0).bits(node) & LAST_BITS] = true;
        }
        for (RowBuffer changes : unwritten.headMap(snapshot).values()) {
            changes.forEach((ends, rows) -> emitOwn(ends, rows, isLikely, signs, out));
        }
    }

    private static void emitOwn(
            long[] ends, Batch rows, boolean[] isLikely, LongLongHashMap signs, Consumer<Batch> out) {
        IntArrayList found = new IntArrayList(0);
        for (int row = 0, size = rows.size(); row < size; row++) {
            if (isLikely[(int) ends[row] & LAST_BITS] && signs.containsKey(ends[row])) {
                found.add(row);
            }
        }
        if (!found.isEmpty()) {
            Batch own = rows.gather(found.buffer, found.size());
            long[] weights = new long[own.size()];
            Arrays.setAll(
                    weights, row -> own.weight(row) * signs.get(own.column(0).bits(row)));
            out.accept(new Batch(own.columns(), weights, own.size()));
        }
    }

    void writtenThrough(long snapshot) {
        Map<Long, RowBuffer> written = unwritten.headMap(snapshot, true);
        written.values().forEach(RowBuffer::clear);
        written.clear();
    }

    static Batch withFlag(Batch rows, Column flag) {
        Column[] columns = Arrays.copyOf(rows.columns(), rows.width() + 1);
        columns[rows.width()] = flag;
        return new Batch(columns, rows.weights(), rows.size());
    }

    static Batch withFlag(Batch rows, boolean flag) {
        return withFlag(rows, Column.constant(flag, rows.size()));
    }

    static Batch withoutFlag(Batch rows) {
        return rows.firstColumns(rows.width() - 1);
    }
}
