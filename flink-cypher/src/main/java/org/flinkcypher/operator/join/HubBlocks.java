package org.flinkcypher.operator.join;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.cursors.LongIntCursor;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/**
 * Spreads the work of a hub. Where several rows probe one long list, the owner of the key makes none of their pairs. It cuts
 * the list into blocks, and deals each out with a copy of those rows to a {@link BlockProductSpec} in some worker.
 *
 * <p>A block is one batch: the probing rows and then the matches, in the join's output columns, and one column more. That
 * starts with the number of each, and a mask of the columns that the probing rows fill.
 */
final class HubBlocks {
    /** Below these, sending the rows costs about as much as pairing them. */
    static final int LEAST_MATCHES = 128;

    private static final int LEAST_PROBES = 8;
    private static final int MOST_PAIRS = 1 << 14;

    private final OperatorContext context;

    /** For each output column, the probing row's column that holds it, or -1. */
    private final int[] probeColumns;

    private final long probeMask;

    HubBlocks(OperatorContext context, int[] probeColumns) {
        this.context = context;
        this.probeColumns = probeColumns;
        probeMask = IntStream.range(0, probeColumns.length)
                .filter(c -> probeColumns[c] >= 0)
                .mapToLong(c -> 1L << c)
                .sum();
    }

    /**
     * Deals out the work for those keys that have enough probes, and returns the other rows.
     *
     * @param matchesOf hands over the pairs of one probing row
     */
    Batch dealOut(Batch probes, BiConsumer<Batch, Consumer<Batch>> matchesOf) {
        long[] keys = probes.column(0).bits();
        LongIntHashMap counts = new LongIntHashMap();
        for (int row = 0; row < probes.size(); row++) {
            counts.addTo(keys[row], 1);
        }
        for (LongIntCursor hub : counts) {
            if (hub.value >= LEAST_PROBES) {
                long key = hub.key;
                Batch own = probes.where(row -> keys[row] == key);
                matchesOf.accept(ChangedKeys.once(own.gather(new int[1], 1)), matches -> dealOut(own, matches));
            }
        }
        return probes.where(row -> counts.get(keys[row]) < LEAST_PROBES);
    }

    private void dealOut(Batch probes, Batch matches) {
        int perBlock = Math.max(LEAST_MATCHES / 2, MOST_PAIRS / probes.size());
        for (int from = 0; from < matches.size(); from += perBlock) {
            context.dealOut(block(probes, matches, from, Math.min(matches.size(), from + perBlock)));
        }
    }

    /** Cells that mean nothing repeat a neighbour, which keeps a column of one type plain. */
    private Batch block(Batch probes, Batch matches, int from, int to) {
        int size = probes.size() + to - from;
        Column[] columns = new Column[probeColumns.length + 1];
        for (int c = 0; c < probeColumns.length; c++) {
            boolean ofProbe = probeColumns[c] >= 0;
            Column source = ofProbe ? probes.column(probeColumns[c]) : matches.column(c);
            int[] rows = new int[size];
            Arrays.setAll(
                    rows, row -> ofProbe ? Math.min(row, probes.size() - 1) : from + Math.max(0, row - probes.size()));
            columns[c] = source.gather(rows, size);
        }
        columns[probeColumns.length] =
                Column.ofLongs(Arrays.copyOf(new long[] {probes.size(), to - from, probeMask}, size), size);
        long[] weights = Arrays.copyOf(probes.weights(), size);
        System.arraycopy(matches.weights(), from, weights, probes.size(), to - from);
        return new Batch(columns, weights, size);
    }

    /** Emits the pairs of each of the blocks that a batch holds one after another. */
    static void emitPairs(Batch blocks, OperatorContext context) {
        long[] header = blocks.column(blocks.width() - 1).bits();
        for (int start = 0; start < blocks.size(); start += (int) (header[start] + header[start + 1])) {
            int matches = (int) header[start + 1];
            int firstMatch = start + (int) header[start];
            int probesAtOnce = Math.max(1, Batch.MAX_ROWS / matches);
            for (int probe = start; probe < firstMatch; probe += probesAtOnce) {
                int probes = Math.min(probesAtOnce, firstMatch - probe);
                context.emit(pairs(blocks, header[start + 2], probe, probes, firstMatch, matches));
            }
        }
    }

    private static Batch pairs(Batch blocks, long probeMask, int firstProbe, int probes, int firstMatch, int matches) {
        int size = probes * matches;
        int[] probeRows = new int[size];
        int[] matchRows = new int[size];
        long[] weights = new long[size];
        for (int probe = firstProbe, pair = 0; pair < size; probe++) {
            for (int match = firstMatch; match < firstMatch + matches; match++, pair++) {
                probeRows[pair] = probe;
                matchRows[pair] = match;
                weights[pair] = Weights.times(blocks.weight(probe), blocks.weight(match));
            }
        }
        Column[] columns = new Column[blocks.width() - 1];
        Arrays.setAll(columns, c -> blocks.column(c).gather((probeMask >>> c & 1) != 0 ? probeRows : matchRows, size));
        return new Batch(columns, weights, size);
    }
}
