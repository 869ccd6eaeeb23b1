package org.flinkcypher.operator.join;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.RowsValue;

/** Emits left rows with a list in one of their columns. */
final class ListedRows {
    private final OperatorContext context;
    private final int[] outputs;
    private final int listColumn;
    private final IntArrayList rows = new IntArrayList();
    private Column lists = new Column(0);

    /** @param listColumn in the join's numbering */
    ListedRows(JoinSpec spec, int listColumn, OperatorContext context) {
        this.context = context;
        this.listColumn = listColumn;
        outputs = Ints.toArray(spec.outputs());
    }

    /** The first row of each run of rows that are like the one before them, and then the number of rows. */
    static int[] runs(int size, IntPredicate isLikePrevious) {
        int[] starts = new int[size + 1];
        int count = Math.min(1, size);
        for (int row = 1; row < size; row++) {
            starts[count] = row;
            count += isLikePrevious.test(row) ? 0 : 1;
        }
        starts[count] = size;
        return Arrays.copyOf(starts, count + 1);
    }

    /** Gives a range of rows one list. All calls up to a flush must be for the same batch. */
    void add(Batch changes, int from, int to, RowsValue list) {
        for (int row = from; row < to; row++) {
            rows.add(row);
            list.addTo(lists);
            if (rows.size() == Batch.MAX_ROWS / 2) {
                flush(changes);
            }
        }
    }

    void flush(Batch changes) {
        int size = rows.size();
        Column[] columns = new Column[outputs.length];
        Arrays.setAll(
                columns,
                i -> outputs[i] == listColumn
                        ? lists
                        : changes.column(outputs[i]).gather(rows.buffer, size));
        long[] weights = changes.firstColumns(0).gather(rows.buffer, size).weights();
        rows.elementsCount = 0;
        lists = new Column(size);
        context.emit(new Batch(columns, weights, size));
    }
}
