package org.flinkcypher.operator.join;

import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.RowsValue;

/**
 * Between a {@link Lister} and an {@link Intersector}, keeps of each row's list the neighbours of its own key. A few others may
 * stay too, since a later join follows this hop.
 */
final class Narrower implements Combination {
    private final OperatorContext context;
    private final int listColumn;
    private final ListedRows out;

    Narrower(JoinSpec spec, OperatorContext context) {
        this.context = context;
        listColumn = spec.operand();
        out = new ListedRows(spec, listColumn, context);
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        Column keys = changes.column(0);
        Column lists = changes.column(listColumn);
        int[] runs = ListedRows.runs(
                changes.size(), row -> keys.same(row, keys, row - 1) && lists.same(row, lists, row - 1));
        ListItems.of(changes.select(new int[] {0, listColumn}).gather(runs, runs.length - 1), 1, items -> {
            context.checkCancelled();
            int[] kept = right.likelyRows(items.pairs());
            if (kept.length > 0) {
                add(changes, runs, items, kept);
            }
        });
        out.flush(changes);
    }

    private void add(Batch changes, int[] runs, ListItems items, int[] kept) {
        Batch narrowed = items.gather(kept, kept.length);
        int[] lists = ListedRows.runs(kept.length, i -> items.rowOf(kept[i]) == items.rowOf(kept[i - 1]));
        for (int list = 0; list < lists.length - 1; list++) {
            int run = items.rowOf(kept[lists[list]]);
            out.add(changes, runs[run], runs[run + 1], new RowsValue(narrowed, lists[list], lists[list + 1]));
        }
    }
}
