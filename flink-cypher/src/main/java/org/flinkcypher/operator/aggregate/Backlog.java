package org.flinkcypher.operator.aggregate;

import java.util.function.Consumer;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Netting;

/**
 * Changes to a sorted bag that are not in it yet, all of which sort after a fence row.
 *
 * @param page unsorted: first the fence, with a weight that the bag's rows up to it are known to reach, then the changes
 */
record Backlog(SortedPage page, RowOrder order) {
    /** Bounds the pause for sorting them in. */
    static final int MOST_ROWS = 1024;

    private static final int FENCE = 0;

    static SortedPage newPage(Column[] fence, long rowsAhead) {
        SortedPage page = new SortedPage(fence.length);
        page.insert(FENCE, fence, 0, rowsAhead);
        return page;
    }

    int size() {
        return page.size() - 1;
    }

    long rowsAhead() {
        return page.weight(FENCE);
    }

    /** Counts a change that has gone into the bag, ahead of the fence. */
    void noteAhead(long weight) {
        page.addWeight(FENCE, weight);
    }

    /** Takes a change if it sorts after the fence. */
    boolean defer(Batch changes, int row) {
        boolean behind = order.compare(changes.columns(), row, page, FENCE) > 0;
        if (behind) {
            page.insert(page.size(), changes.columns(), row, changes.weight(row));
        }
        return behind;
    }

    /** Hands over the changes, netted. */
    void drain(Consumer<Batch> consumer) {
        BatchBuilder rows = new BatchBuilder(order.width());
        for (int entry = FENCE + 1; entry < page.size(); entry++) {
            for (int c = 0; c < order.width(); c++) {
                page.appendTo(entry, c, rows.column(c));
            }
            rows.endRow(page.weight(entry));
        }
        Netting netting = new Netting(order.width());
        netting.add(rows.build());
        netting.drain(consumer);
    }
}
