package org.flinkcypher.state.csr;

import java.util.Arrays;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of one key of a {@link Csr} at a time, in ascending order of their first column's bits. It belongs to one
 * thread. After an add, seek again.
 */
public final class CsrCursor {
    private static final Column[] NO_COLUMNS = {};

    private final Csr csr;
    private final Pages pages;

    // The run of rows being handed out.
    private Column[] columns = NO_COLUMNS;
    private @Nullable Column weights;
    private int runStart;
    private int row;
    private int runEnd;

    // What was sought.
    private long position;
    private boolean narrowed;
    private long leastBits;
    private long greatestBits;

    // Where it goes on after this run: in further blocks of this page, and in further pages.
    private @Nullable Blocks blocks;
    private int block;
    private int lastBlock;
    private @Nullable PageList unfinished;
    private int pageNumber;

    // What was found ahead, when, and which of those probes is the present one, or -1.
    private @Nullable Probes probes;
    private long writesWhenProbed = -1;
    private int probe = -1;
    private long columnsRead = -1;

    CsrCursor(Csr csr, Pages pages) {
        this.csr = csr;
        this.pages = pages;
    }

    /**
     * Speeds up seeks. Call it for each row of a batch in turn, before seeking that row's key. It has no other effect.
     *
     * @param firstColumn for {@link #seek(long, long)}, each row's bits if they are known
     */
    public void lookAhead(long[] keys, long @Nullable [] firstColumn, int index, int size) {
        probe = index % Probes.GROUP;
        if (probe > 0) {
            return;
        }
        writesWhenProbed = -1;
        if (size - index > 2) {
            pages.cache.relieve();
            csr.settle();
            if (probes == null) {
                probes = new Probes(pages);
            }
            probes.columnsRead = columnsRead;
            probes.locate(keys, firstColumn, index, Math.min(Probes.GROUP, size - index));
            writesWhenProbed = pages.writes;
        }
    }

    /** Keeps {@link #lookAhead} from fetching other columns, each of which costs a cache miss. */
    public void readAheadOnly(int[] wanted) {
        columnsRead = 0;
        for (int column : wanted) {
            columnsRead |= 1L << column;
        }
    }

    /** Moves before the key's first row. */
    public void seek(long key) {
        Probes found = writesWhenProbed == pages.writes ? probes : null;
        int known = found == null ? -1 : found.listOf(probe, key);
        if (found != null && known >= 0) {
            enter(found, known);
            startRun(Run.start(found.run(known)), Run.end(found.run(known)));
            return;
        }
        narrowed = false;
        PageList list = start(key);
        if (list != null) {
            enter(list, list.firstWith(position));
        }
    }

    /** Like {@link #seek(long)}, but for just the rows whose first column has these bits. */
    public void seek(long key, long bits) {
        Probes found = writesWhenProbed == pages.writes ? probes : null;
        int known = found == null ? -1 : found.listOf(probe, key, bits);
        if (found != null && known >= 0) {
            enter(found, known);
            int first = found.firstRowWith(probe, bits);
            startRun(first, RowOrder.endOfRun(columns[0], first, Run.end(found.run(known)), bits));
        } else {
            seek(key, bits, bits);
        }
    }

    /** The same for a range of bits, both ends included. */
    public void seek(long key, long least, long greatest) {
        leastBits = least;
        greatestBits = greatest;
        narrowed = true;
        PageList list = start(key);
        if (list != null) {
            enter(list, list.firstWith(position, least));
        }
    }

    /** About how many rows are left, with the present one, judged without reading them. */
    public long estimatedRows() {
        long rows = runEnd - Math.max(row, runStart) + (blocks == null ? 0 : blocks.rowsIn(lastBlock - block));
        for (int number = pageNumber; unfinished != null && continuesAfter(unfinished, number); number++) {
            rows += unfinished.get(number + 1).baseRows;
        }
        return rows;
    }

    public boolean next() {
        return ++row < runEnd || ((blocks != null || unfinished != null) && nextRun());
    }

    /** The columns that hold the current row. They may differ from row to row. */
    public Column[] columns() {
        return columns;
    }

    public int row() {
        return row;
    }

    public long weight() {
        return weightAt(row);
    }

    /**
     * Moves to the last of the rows that follow the current one without a gap in the same columns, and returns the
     * index after it. The caller reads the rows passed over from {@link #columns} and {@link #weightAt}.
     */
    public int skipRun() {
        row = runEnd - 1;
        return runEnd;
    }

    /** The weight of a row of the current run. */
    public long weightAt(int index) {
        return weights == null ? 1 : weights.bits(index);
    }

    /** The same for a range of them. */
    public void copyWeights(int from, int to, long[] target, int at) {
        if (weights == null) {
            Arrays.fill(target, at, at + to - from, 1);
        } else {
            weights.copyBits(from, to, target, at);
        }
    }

    private @Nullable PageList start(long key) {
        csr.settle();
        pages.cache.relieve();
        position = pages.position(key);
        blocks = null;
        unfinished = null;
        startRun(0, 0);
        return pages.list(pages.shards.at(position));
    }

    private boolean continuesAfter(PageList list, int number) {
        return narrowed ? list.continuesAfter(number, position, greatestBits) : list.continuesAfter(number, position);
    }

    private void enter(Probes found, int list) {
        columns = found.columns(list);
        weights = found.weights(list);
        blocks = null;
        unfinished = null;
    }

    private void enter(PageList list, int number) {
        Page page = list.get(number);
        pageNumber = number;
        unfinished = continuesAfter(list, number) ? list : null;
        if (page.filter != null && !page.filter.mayContain(position)) {
            startRun(0, 0);
            return;
        }
        Page current = narrowed
                ? pages.forReading(page, position, leastBits, greatestBits)
                : pages.forReading(page, position, Long.MIN_VALUE, Long.MAX_VALUE);
        long run = current.run(position);
        columns = current.columns();
        weights = current.weights();
        if (run == Run.SEVERAL) {
            Blocks all = current.blocks(position);
            int first = narrowed ? all.firstReaching(leastBits) : 0;
            lastBlock = narrowed ? all.lastReaching(first, greatestBits) : all.size() - 1;
            enter(all, first);
        } else {
            enter(run);
        }
    }

    private void enter(Blocks all, int number) {
        blocks = number < lastBlock ? all : null;
        block = number;
        enter(all.run(number));
    }

    private void enter(long run) {
        long wanted = narrowed ? Run.narrowed(run, columns[0], leastBits, greatestBits) : run;
        startRun(Run.start(wanted), Run.end(wanted));
    }

    private void startRun(int from, int to) {
        runStart = from;
        row = from - 1;
        runEnd = to;
    }

    private boolean nextRun() {
        do {
            if (blocks != null) {
                enter(blocks, block + 1);
            } else if (unfinished != null) {
                pages.cache.evict();
                enter(unfinished, pageNumber + 1);
            } else {
                return false;
            }
        } while (++row >= runEnd);
        return true;
    }
}
