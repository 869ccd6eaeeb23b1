package org.flinkcypher.operator.join;

import com.carrotsearch.hppc.IntArrayList;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.RowsValue;

/**
 * The first half of an intersection: an inner join that packs each left row's matches into one value. Most of them will
 * close no cycle, so they travel to the {@link Intersector} without a copy of the left row each.
 */
final class Lister implements Combination {
    /** A hub's matches make several lists, which bounds the size of a batch. */
    private static final int MOST_ITEMS = 128;

    private final JoinSpec spec;
    private final OperatorContext context;
    private final int listWidth;

    // The runs of matches for the next list.
    private final Column[] runColumns;
    private final int[] runStarts = new int[MOST_ITEMS];
    private final int[] runEnds = new int[MOST_ITEMS];
    private final long[] itemWeights = new long[MOST_ITEMS];
    private int runs;
    private int items;
    private boolean weighted;

    private final IntArrayList listedRows = new IntArrayList();
    private Column lists = new Column(0);

    Lister(JoinSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        listWidth = spec.rightWidth() - 1;
        runColumns = new Column[MOST_ITEMS * listWidth];
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        try (Side.Matches matches = right.matches(changes)) {
            list(changes, matches);
        }
        emit(changes);
    }

    private void list(Batch changes, Side.Matches matches) {
        for (int row = 0; row < changes.size(); row++) {
            for (boolean found = matches.first(row); found; found = matches.next()) {
                int from = matches.index();
                int end = matches.takeRun();
                while (from < end) {
                    from = addRun(matches, from, Math.min(end, from + MOST_ITEMS - items));
                    if (items == MOST_ITEMS) {
                        endList(changes, row);
                    }
                }
            }
            if (items > 0) {
                endList(changes, row);
            }
        }
    }

    private int addRun(Side.Matches matches, int from, int to) {
        for (int c = 0; c < listWidth; c++) {
            runColumns[runs * listWidth + c] = matches.column(c + 1);
        }
        runStarts[runs] = from;
        runEnds[runs++] = to;
        for (int match = from; match < to; match++) {
            long weight = matches.weightAt(match);
            weighted |= weight != 1;
            itemWeights[items++] = weight;
        }
        return to;
    }

    private void endList(Batch changes, int row) {
        Column cells = new Column(items * (listWidth + (weighted ? 1 : 0)));
        for (int c = 0; c < listWidth; c++) {
            for (int run = 0; run < runs; run++) {
                cells.addRange(runColumns[run * listWidth + c], runStarts[run], runEnds[run]);
            }
        }
        if (weighted) {
            cells.addRange(Column.ofLongs(itemWeights, items), 0, items);
        }
        lists.add(new RowsValue(items, weighted, cells));
        listedRows.add(row);
        runs = 0;
        items = 0;
        weighted = false;
        if (lists.size() == Batch.MAX_ROWS / 4) {
            emit(changes);
        }
    }

    private void emit(Batch changes) {
        Batch rows = changes.gather(listedRows.buffer, listedRows.size());
        Column[] columns = new Column[spec.outputs().size()];
        for (int i = 0; i < columns.length; i++) {
            int column = spec.outputs().get(i);
            columns[i] = column < spec.leftWidth() ? rows.column(column) : lists;
        }
        listedRows.clear();
        lists = new Column(0);
        context.emit(new Batch(columns, rows.weights(), rows.size()));
    }
}
