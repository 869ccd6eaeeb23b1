package org.flinkcypher.operator.join;

import java.util.stream.IntStream;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.RowsValue;

/**
 * The first half of an intersection: an inner join that packs each left row's matches into one value. Most of them will
 * close no cycle, so they travel to the {@link Intersector} without a copy of the left row each.
 *
 * <p>It leaves out only the matches that a {@link Sieve} shows to fail the condition.
 */
final class Lister implements Combination {
    /** A hub's matches make several lists, which bounds the size of a batch. */
    private static final int MOST_ITEMS = 128;

    private final Sieve sieve;
    private final Pairing matches;
    private final ListedRows out;

    Lister(JoinSpec spec, OperatorContext context) {
        int width = spec.leftWidth();
        sieve = Sieve.of(spec);
        matches = new Pairing(
                IntStream.range(width + 1, width + spec.rightWidth()).toArray(), 1, 0, width, width, sieve);
        out = new ListedRows(spec, width + 1, context);
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        // The rows that one match has led to follow each other, and share their list.
        Column keys = changes.column(0);
        int[] runs = ListedRows.runs(changes.size(), row -> sieve.isEmpty() && keys.same(row, keys, row - 1));
        int count = runs.length - 1;
        Batch probes =
                count == changes.size() ? changes : changes.firstColumns(1).gather(runs, count);
        matches.pair(ChangedKeys.once(probes), right, (items, probeRows) -> {
            for (int from = 0, to; from < items.size(); from = to) {
                int probe = probeRows[from];
                int end = Math.min(items.size(), from + MOST_ITEMS);
                to = from + 1;
                while (to < end && probeRows[to] == probe) {
                    to++;
                }
                out.add(changes, runs[probe], runs[probe + 1], new RowsValue(items, from, to));
            }
        });
        out.flush(changes);
    }
}
