package org.flinkcypher.jobs.terminal;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.value.ValueCodec;
import org.jspecify.annotations.Nullable;

/** A bag of rows of which only the first are read. Those up to a fence row are on the heap, and the rest in scratch space. */
final class LeadingRows implements AutoCloseable {
    private final Comparator<List<Object>> order;
    private final int kept;
    private final NavigableMap<List<Object>, Long> leading;
    private final BatchBuilder behind;
    private @Nullable List<Object> fence;
    private @Nullable ScratchSpace scratch;

    /** @param kept about how many rows stay on the heap */
    LeadingRows(int width, Comparator<List<Object>> order, int kept) {
        this.order = order;
        this.kept = kept;
        leading = new TreeMap<>(order);
        behind = new BatchBuilder(width);
    }

    void add(List<Object> row, long weight) {
        if (fence != null && order.compare(row, fence) > 0) {
            addBehind(row, weight);
            return;
        }
        leading.merge(row, weight, (old, added) -> old + added == 0 ? null : old + added);
        if (leading.size() > 2 * kept) {
            while (leading.size() > kept) {
                Map.Entry<List<Object>, Long> last = leading.pollLastEntry();
                addBehind(last.getKey(), last.getValue());
            }
            fence = leading.lastKey();
        }
    }

    /** Rows in order, with their weights: at least the first {@code count}, if that is no more than are kept. */
    Map<List<Object>, Long> first(int count) {
        if (fence != null && leading.size() < Math.min(count, kept)) {
            NavigableMap<List<Object>, Long> next = new TreeMap<>(order);
            rest().scan((keys, rows) -> {
                for (int row = 0; row < rows.size(); row++) {
                    next.put(rows.row(row), rows.weight(row));
                    if (next.size() > kept) {
                        next.pollLastEntry();
                    }
                }
            });
            next.forEach((row, weight) -> addBehind(row, -weight));
            leading.putAll(next);
            fence = next.size() < kept ? null : next.lastKey();
        }
        return leading;
    }

    @Override
    public void close() {
        if (scratch != null) {
            scratch.close();
            scratch = null;
        }
    }

    private void addBehind(List<Object> row, long weight) {
        behind.addValues(row, weight);
        if (behind.isFull()) {
            rest();
        }
    }

    /** All rows behind the fence. */
    private Csr rest() {
        if (scratch == null) {
            scratch = new ScratchSpace(Path.of(System.getProperty("java.io.tmpdir")), ValueCodec.INSTANCE);
        }
        Csr rest = scratch.csr("rest", behind.width());
        Batch rows = behind.build();
        rest.add(rows.keys(IntStream.range(0, rows.width()).toArray()), rows);
        return rest;
    }
}
