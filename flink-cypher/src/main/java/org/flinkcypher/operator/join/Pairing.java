package org.flinkcypher.operator.join;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.csr.FrozenRows;
import org.flinkcypher.state.index.UniqueRows;
import org.jspecify.annotations.Nullable;

/** Pairs rows with their matches, in batches of bounded size whatever a hub's degree. */
final class Pairing {
    private static final int FIRST_CAPACITY = 16;

    /** For each wanted column, the probing row's column that holds it, or -1. */
    private final int[] probeColumns;

    /** The wanted columns that only the matches hold, and where they hold them. */
    private final int[] fetched;

    private final int[] matchColumns;

    private final Sieve sieve;

    /** The matches of one run that become pairs, where that is not all. */
    private int[] passed = {};

    interface Receiver {
        /** Takes pairs, and for each the index of its probing row. */
        void accept(Batch pairs, int[] probeRows);
    }

    /**
     * Prepares to pair rows of one side with the other's.
     *
     * @param wanted columns in the join's numbering
     * @param probeStart where that numbering has the first column of the probing side
     */
    Pairing(int[] wanted, int keyCount, int probeStart, int probeWidth, int matchStart) {
        this(wanted, keyCount, probeStart, probeWidth, matchStart, Sieve.NONE);
    }

    /** The same for only the matches that pass a sieve. */
    Pairing(int[] wanted, int keyCount, int probeStart, int probeWidth, int matchStart, Sieve sieve) {
        this.sieve = sieve;

        probeColumns = new int[wanted.length];
        int[] places = new int[wanted.length];
        int[] sources = new int[wanted.length];
        int count = 0;
        for (int i = 0; i < wanted.length; i++) {
            if (wanted[i] >= probeStart && wanted[i] < probeStart + probeWidth) {
                probeColumns[i] = wanted[i] - probeStart;
            } else if (wanted[i] - matchStart < keyCount) {
                probeColumns[i] = wanted[i] - matchStart;
            } else {
                probeColumns[i] = -1;
                places[count] = i;
                sources[count++] = wanted[i] - matchStart;
            }
        }
        fetched = Arrays.copyOf(places, count);
        matchColumns = Arrays.copyOf(sources, count);
    }

    /** Prepares to fetch whole rows of a side, given their keys. */
    static Pairing fetching(int keyCount, int width) {
        return new Pairing(IntStream.range(0, width).toArray(), keyCount, width, keyCount, 0);
    }

    /** Prepares to deal out the work on hubs, in blocks of the wanted columns. */
    HubBlocks hubBlocks(OperatorContext context) {
        return new HubBlocks(context, probeColumns);
    }

    void pair(Batch probes, Side side, Receiver receiver) {
        pair(probes, side, receiver, null);
    }

    /** Leaves out the rows that may have very many matches, if there is a list to put their numbers in. */
    void pair(Batch probes, Side side, Receiver receiver, @Nullable IntArrayList atHubs) {
        if (probes.isEmpty()) {
            return;
        }
        UniqueRows unique = side.unique(probes);
        if (unique != null) {
            pairWithUnique(probes, side, unique, receiver);
            return;
        }
        FrozenRows frozen = atHubs == null ? side.frozen(probes) : null;
        if (frozen != null) {
            pairWithFrozen(probes, side, frozen, receiver);
            return;
        }
        try (Side.Matches matches = side.likelyMatches(probes)) {
            if (!matches.isEmpty()) {
                matches.readAheadOnly(sieve.isEmpty() ? matchColumns : sieve.columns());
                pair(probes, matches, receiver, atHubs);
            }
        }
    }

    private void pair(Batch probes, Side.Matches matches, Receiver receiver, @Nullable IntArrayList atHubs) {
        Pairs pairs = new Pairs(matchColumns, Math.min(Batch.MAX_ROWS, Math.max(FIRST_CAPACITY, matches.candidates())));
        Sieve.Ranges ranges = sieve.ranges(probes);
        IntFunction<Column> columns = matches::column;
        boolean merges = sieve.isEmpty() && matches.repeatIn(matchColumns);
        passed = passed.length == 0 && !sieve.isEmpty() ? new int[Batch.MAX_ROWS] : passed;
        for (int candidate = 0; candidate < matches.candidates(); candidate++) {
            int row = matches.rowOf(candidate);

            long weight = probes.weight(row);
            boolean found = matches.first(candidate);
            if (found && atHubs != null && matches.mayExceed(HubBlocks.LEAST_MATCHES)) {
                atHubs.add(row);
                continue;
            }
            for (; found; found = matches.next()) {
                int from = matches.index();
                int end = matches.takeRun();
                if (end == from + 1 && pairs.size < pairs.weights.length && sieve.isEmpty() && !merges) {
                    pairs.addOne(row, weight, matches, from);
                    continue;
                }
                while (from < end) {
                    if (pairs.size == Batch.MAX_ROWS) {
                        send(pairs, probes, receiver);
                        pairs = new Pairs(matchColumns, Batch.MAX_ROWS);
                    }
                    int to = Math.min(end, from + Batch.MAX_ROWS - pairs.size);
                    if (merges) {
                        pairs.addMerged(row, weight, matches, from, to);
                    } else if (sieve.isEmpty()) {
                        pairs.add(row, weight, matches, from, to);
                    } else {
                        pairs.addPassed(row, weight, matches, passed, ranges.select(row, columns, from, to, passed, 0));
                    }
                    from = to;
                }
            }
        }
        if (pairs.size > 0) {
            send(pairs, probes, receiver);
        }
    }

    private void pairWithUnique(Batch probes, Side side, UniqueRows unique, Receiver receiver) {
        UniqueRows.Found found = side.find(unique, probes);
        int[] matches = found.rows();
        long[] weights = found.weights();
        int[] probeRows = new int[matches.length];
        int size = 0;
        for (int row = 0; row < matches.length; row++) {
            long weight = weights[row];
            probeRows[size] = row;
            matches[size] = matches[row];
            weights[size] = Weights.times(weight, probes.weight(row));
            size += weight == 0 ? 0 : 1;
        }
        if (size == 0) {
            return;
        }
        Column[] values = new Column[fetched.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = side.column(unique, matchColumns[i]).gather(matches, size);
        }
        receiver.accept(pairs(probes, size == probes.size(), probeRows, values, weights, size), probeRows);
    }

    private void pairWithFrozen(Batch probes, Side side, FrozenRows frozen, Receiver receiver) {
        FrozenRows.Found found = frozen.find(probes.column(0).bits(), probes.size());
        int[] from = found.from();
        int[] to = found.to();
        Sieve.Ranges ranges = sieve.ranges(probes);
        IntFunction<Column> columns = column -> side.column(frozen, column);

        long left = 0;
        for (int row = 0; row < from.length; row++) {
            left += to[row] - from[row];
        }
        for (int row = 0; left > 0; ) {
            int[] probeRows = new int[(int) Math.min(left, Batch.MAX_ROWS)];
            int[] matches = new int[probeRows.length];
            int size = 0;
            // What passes a sieve would fill the last of the room only in ever smaller pieces.
            for (; left > 0 && size < matches.length - matches.length / 8; row += from[row] == to[row] ? 1 : 0) {
                int end = Math.min(to[row], from[row] + matches.length - size);
                for (int filled = ranges.select(row, columns, from[row], end, matches, size); size < filled; size++) {
                    probeRows[size] = row;
                }
                left -= end - from[row];
                from[row] = end;
            }
            if (size > 0) {
                Column[] values = new Column[fetched.length];
                for (int i = 0; i < values.length; i++) {
                    values[i] = columns.apply(matchColumns[i]).gather(matches, size);
                }
                long[] weights = weightsOf(probes, probeRows, frozen.weights(), matches, size);
                receiver.accept(pairs(probes, false, probeRows, values, weights, size), probeRows);
            }
        }
    }

    private static long[] weightsOf(
            Batch probes, int[] probeRows, long @Nullable [] matchWeights, int[] matches, int size) {
        long[] weights = new long[size];
        for (int pair = 0; pair < weights.length; pair++) {
            long weight = probes.weight(probeRows[pair]);
            weights[pair] = matchWeights == null ? weight : Weights.times(weight, matchWeights[matches[pair]]);
        }
        return weights;
    }

    /** @param inStep whether the pairs are the probing rows themselves, once each */
    private Batch pairs(Batch probes, boolean inStep, int[] probeRows, Column[] values, long[] weights, int size) {
        Column[] columns = new Column[probeColumns.length];
        for (int i = 0; i < columns.length; i++) {
            if (probeColumns[i] >= 0) {
                Column column = probes.column(probeColumns[i]);
                columns[i] = inStep ? column : column.gather(probeRows, size);
            }
        }
        for (int i = 0; i < fetched.length; i++) {
            columns[fetched[i]] = values[i];
        }
        return new Batch(columns, weights, size);
    }

    private void send(Pairs pairs, Batch probes, Receiver receiver) {
        boolean inStep = pairs.inStep && pairs.size == probes.size();
        receiver.accept(
                pairs(probes, inStep, pairs.probeRows, pairs.values, pairs.weights, pairs.size), pairs.probeRows);
    }
}
