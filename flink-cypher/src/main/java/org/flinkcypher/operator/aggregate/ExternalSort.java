package org.flinkcypher.operator.aggregate;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;
import org.flinkcypher.state.page.HeapClaim;
import org.flinkcypher.state.page.StateSpace;

/**
 * Sorts rows within the memory budget. Those that do not fit go into state as sorted runs, which are merged at the end. A
 * run is a CSR with one key, whose first column numbers the rows. No checkpoint may fall between the first row and the last.
 */
public final class ExternalSort {
    /** A merge holds one page of each run. */
    private static final int MOST_RUNS_IN_A_MERGE = 64;

    private final int width;
    private final SortOrder order;
    private final StateSpace state;
    private final String name;
    private final long key;
    private final HeapClaim claim;
    private final List<Batch> unsorted = new ArrayList<>();
    private final Deque<Run> runs = new ArrayDeque<>();
    private int runsMade;

    /**
     * @param order ties in it go by all columns
     * @param key any routing key that belongs to this subtask
     */
    public ExternalSort(int width, List<SortColumn> order, StateSpace state, String name, long key) {
        this.width = width;
        this.order = new SortOrder(width, order);
        this.state = state;
        this.name = name;
        this.key = key;
        claim = new HeapClaim(state, () -> name);
    }

    public void add(Batch rows) {
        unsorted.add(rows);
        if (claim.isBounded()) {
            // Sorting takes a second copy.
            claim.add(2L * rows.size() * HeapClaim.bytesPerRow(rows));
            if (claim.mustSpill()) {
                sortOnHeap(newRun());
            }
        }
    }

    public boolean isEmpty() {
        return unsorted.isEmpty() && runs.isEmpty();
    }

    /** Hands over all rows in order, and starts afresh. */
    public void drain(Consumer<Batch> consumer) {
        sortOnHeap(runs.isEmpty() ? consumer : newRun());
        while (runs.size() > MOST_RUNS_IN_A_MERGE) {
            merge(Math.min(MOST_RUNS_IN_A_MERGE, runs.size() - MOST_RUNS_IN_A_MERGE + 1), newRun());
        }
        merge(runs.size(), consumer);
    }

    private void sortOnHeap(Consumer<Batch> consumer) {
        Batch all = Batch.concat(List.copyOf(unsorted));
        unsorted.clear();
        Column[] columns = all.columns();
        int[] sorted = IndirectSort.mergesort(0, all.size(), (a, b) -> order.compare(columns, a, columns, b));
        for (int from = 0; from < sorted.length; from += Batch.MAX_ROWS) {
            int[] rows = Arrays.copyOfRange(sorted, from, Math.min(sorted.length, from + Batch.MAX_ROWS));
            consumer.accept(all.gather(rows, rows.length));
        }
        claim.release();
    }

    private Run newRun() {
        runs.add(new Run(name + "#" + runsMade++));
        return runs.getLast();
    }

    /** Merges the oldest runs. */
    private void merge(int count, Consumer<Batch> consumer) {
        PriorityQueue<Run> heads =
                new PriorityQueue<>((a, b) -> order.compare(a.columns, a.cursor.row(), b.columns, b.cursor.row()));
        for (int i = 0; i < count; i++) {
            Run run = runs.remove();
            run.cursor.seek(key);
            if (run.advance()) {
                heads.add(run);
            }
        }
        BatchBuilder out = new BatchBuilder(width);
        for (Run least = heads.poll(); least != null; least = heads.poll()) {
            out.addRow(least.columns, least.cursor.row(), least.cursor.weight());
            if (least.advance()) {
                heads.add(least);
            }
            if (out.isFull() || heads.isEmpty()) {
                consumer.accept(out.build());
            }
        }
    }

    private final class Run implements Consumer<Batch> {
        final String runName;
        final Csr rows;
        final CsrCursor cursor;
        /** Those of the cursor, without the row's number. */
        final Column[] columns = new Column[width];

        long size;

        Run(String runName) {
            this.runName = runName;
            rows = state.csr(runName, 1 + width);
            cursor = rows.cursor();
        }

        @Override
        public void accept(Batch sorted) {
            Column[] numbered = new Column[1 + width];
            numbered[0] =
                    Column.ofLongs(LongStream.range(size, size + sorted.size()).toArray(), sorted.size());
            System.arraycopy(sorted.columns(), 0, numbered, 1, width);
            long[] keys = new long[sorted.size()];
            Arrays.fill(keys, key);
            rows.add(keys, new Batch(numbered, sorted.weights(), sorted.size()));
            size += sorted.size();
        }

        /** Moves to the next row. After the last one, the run is deleted. */
        boolean advance() {
            if (!cursor.next()) {
                state.drop(runName::equals);
                return false;
            }
            System.arraycopy(cursor.columns(), 1, columns, 0, width);
            return true;
        }
    }
}
