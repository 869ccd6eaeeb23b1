package org.flinkcypher.state.csr;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;
import org.jspecify.annotations.Nullable;

/** Changes to one page, in order of arrival. Adding one reads nothing of the page. */
final class PageLog {
    private static final int CHAINS = 512;

    private final int width;

    /** Each with its position as a last column. */
    private final BatchBuilder rows;

    // Chains of rows whose positions end in the same bits, made only for a reader. Rows count from 1 here.
    private int[] newest = {};
    private final IntArrayList previous = new IntArrayList(0);

    private int saved;
    private long objectBytes;

    /** What reading the page past this log has cost so far, in rows copied. */
    long readingCost;

    PageLog(int width) {
        this.width = width;
        rows = new BatchBuilder(width + 1);
    }

    int size() {
        return rows.size();
    }

    int unsaved() {
        return size() - saved;
    }

    /** With the room into which its arrays will grow. */
    long retainedBytes() {
        return (width + 2L) * (128 + 12L * size()) + 4L * (newest.length + previous.buffer.length) + objectBytes;
    }

    void add(long position, Column[] source, int row, long weight) {
        for (int c = 0; c < width; c++) {
            rows.column(c).addFrom(source[c], row);
            objectBytes += source[c].isPlain() ? 0 : Footprint.of(source[c].object(row));
        }
        rows.column(width).addLong(position);
        rows.endRow(weight);
    }

    /** Makes it ready for another page. */
    void clear() {
        rows.clear();
        Arrays.fill(newest, 0);
        previous.elementsCount = 0;
        saved = 0;
        objectBytes = 0;
        readingCost = 0;
    }

    SortedRows all() {
        return sorted(rows.soFar());
    }

    /** The changes of one key whose first column, if they have one, is in a range. Null if there are none. */
    @Nullable
    SortedRows of(long position, long least, long greatest) {
        Batch changes = rows.soFar();
        long[] positions = changes.column(width).bits();
        chain(positions);
        IntArrayList own = new IntArrayList(0);
        for (int row = newest[(int) position & (CHAINS - 1)] - 1; row >= 0; row = previous.get(row) - 1) {
            readingCost++;
            if (positions[row] == position
                    && (width == 0
                            || (changes.column(0).bits(row) >= least
                                    && changes.column(0).bits(row) <= greatest))) {
                own.add(row);
            }
        }
        return own.isEmpty() ? null : sorted(changes.gather(own.buffer, own.size()));
    }

    /** Those since the last call, or with {@code again} all. */
    SortedRows takeUnsaved(boolean again) {
        int from = again ? 0 : saved;
        saved = size();
        return sorted(rows.soFar().where(row -> row >= from));
    }

    private SortedRows sorted(Batch changes) {
        return SortedRows.of(Arrays.copyOf(changes.column(width).bits(), changes.size()), changes.firstColumns(width));
    }

    private void chain(long[] positions) {
        newest = newest.length == 0 ? new int[CHAINS] : newest;
        for (int row = previous.size(); row < size(); row++) {
            int chain = (int) positions[row] & (CHAINS - 1);
            previous.add(newest[chain]);
            newest[chain] = row + 1;
        }
    }
}
