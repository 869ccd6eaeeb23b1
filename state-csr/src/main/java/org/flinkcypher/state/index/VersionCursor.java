package org.flinkcypher.state.index;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;
import org.jspecify.annotations.Nullable;

/**
 * Reads the netted rows of one key at a time as of one time, in ascending order of their first column's bits. Its methods
 * are those of {@link CsrCursor}, to which it leaves every key that has no corrections.
 */
public final class VersionCursor implements AutoCloseable {
    private final Csr csr;
    private final CsrCursor base;
    private final @Nullable Corrections corrections;
    private final Runnable onClose;

    // The run of rows being handed out. Unless they have the base's weights, it is one row of this weight.
    private Column[] columns = {};
    private int row;
    private int runEnd;
    private boolean hasBaseWeights;
    private long weight;

    // What is left of the base's present run, and the next correction, or -1 if the key has none.
    private int baseRow;
    private int baseEnd;
    private boolean baseIsOver;
    private int place = -1;

    VersionCursor(Csr csr, @Nullable Corrections corrections, Runnable onClose) {
        this.csr = csr;
        this.corrections = corrections;
        this.onClose = onClose;
        base = csr.cursor();
    }

    /** True only if there is no row under any key. */
    public boolean isEmpty() {
        return corrections == null && csr.isEmpty();
    }

    public void lookAhead(long[] keys, long @Nullable [] firstColumn, int index, int size) {
        base.lookAhead(keys, firstColumn, index, size);
    }

    public void readAheadOnly(int[] columns) {
        base.readAheadOnly(columns);
    }

    public void seek(long key) {
        base.seek(key);
        if (corrections != null) {
            start(corrections.seek(key, Long.MIN_VALUE, Long.MAX_VALUE));
        }
    }

    public void seek(long key, long bits) {
        base.seek(key, bits);
        if (corrections != null) {
            start(corrections.seek(key, bits, bits));
        }
    }

    public void seek(long key, long least, long greatest) {
        base.seek(key, least, greatest);
        if (corrections != null) {
            start(corrections.seek(key, least, greatest));
        }
    }

    /** About how many rows a key has, at about this time. It moves the cursor. */
    public long estimatedRows(long key) {
        base.seek(key);
        return base.estimatedRows();
    }

    public long estimatedRows(long key, long least, long greatest) {
        base.seek(key, least, greatest);
        return base.estimatedRows();
    }

    public boolean next() {
        return place < 0 ? base.next() : ++row < runEnd || nextRun(Objects.requireNonNull(corrections));
    }

    public Column[] columns() {
        return place < 0 ? base.columns() : columns;
    }

    public int row() {
        return place < 0 ? base.row() : row;
    }

    public int skipRun() {
        if (place < 0) {
            return base.skipRun();
        }
        row = runEnd - 1;
        return runEnd;
    }

    public long weightAt(int index) {
        return place < 0 || hasBaseWeights ? base.weightAt(index) : weight;
    }

    public void copyWeights(int from, int to, long[] target, int at) {
        if (place < 0 || hasBaseWeights) {
            base.copyWeights(from, to, target, at);
        } else {
            target[at] = weight;
        }
    }

    public boolean mayExceed(int count) {
        return base.estimatedRows() > count || (place >= 0 && baseEnd - row > count);
    }

    @Override
    public void close() {
        onClose.run();
    }

    LongHashSet correctedKeys(int shard) {
        return corrections == null ? new LongHashSet() : corrections.keysIn(shard, new Shards(csr.shardCount()));
    }

    /** Hands over the rows of some keys, in bounded batches. */
    void copy(long[] keys, BiConsumer<long[], Batch> consumer) {
        BatchBuilder rows = new BatchBuilder(csr.width() + 1);
        for (long key : keys) {
            for (seek(key); next(); ) {
                rows.column(0).addLong(key);
                for (int c = 0; c < csr.width(); c++) {
                    rows.column(c + 1).addFrom(columns()[c], row());
                }
                rows.endRow(weightAt(row()));
                if (rows.isFull()) {
                    KeyedRows.ofKeyColumn(rows.build()).sendTo(consumer);
                }
            }
        }
        KeyedRows.ofKeyColumn(rows.build()).sendTo(consumer);
    }

    private void start(boolean corrected) {
        place = corrected ? 0 : -1;
        row = 0;
        runEnd = 0;
        baseRow = 0;
        baseEnd = 0;
        baseIsOver = false;
    }

    private boolean nextRun(Corrections changes) {
        while (true) {
            if (baseRow == baseEnd && !baseIsOver) {
                baseIsOver = !base.next();
                baseRow = baseIsOver ? 0 : base.row();
                baseEnd = baseIsOver ? 0 : base.skipRun();
            }
            int stop = place < changes.size() ? firstNotBefore(changes) : baseEnd;
            if (stop > baseRow) {
                columns = base.columns();
                hasBaseWeights = true;
                row = baseRow;
                runEnd = stop;
                baseRow = stop;
                return true;
            } else if (place == changes.size()) {
                return false;
            } else if (!baseIsOver && changes.compare(base.columns(), baseRow, place) == 0) {
                startRow(
                        base.columns(),
                        baseRow,
                        base.weightAt(baseRow) + changes.takeTwin(base.columns(), baseRow, place));
                baseRow++;
            } else {
                startRow(changes.columns(place), changes.row(place), changes.weight(place));
                place++;
            }
            if (weight != 0) {
                return true;
            }
        }
    }

    /** The first row of the base's run that does not sort before the next correction. */
    private int firstNotBefore(Corrections changes) {
        int low = baseRow;
        for (int high = baseEnd; low < high; ) {
            int middle = (low + high) >>> 1;
            if (changes.compare(base.columns(), middle, place) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void startRow(Column[] source, int index, long rowWeight) {
        columns = source;
        hasBaseWeights = false;
        weight = rowWeight;
        row = index;
        runEnd = index + 1;
    }
}
