package org.flinkcypher.operator.join;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.primitives.Ints;
import java.util.Objects;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.RowsValue;
import org.jspecify.annotations.Nullable;

/** Between a {@link Lister} and an {@link Intersector}, keeps of each row's list the neighbours of its own key. */
final class Narrower implements Combination {
    private static final int NEIGHBOUR = 1;

    private final JoinSpec spec;
    private final OperatorContext context;
    private final int[] outputs;
    private final IntArrayList kept = new IntArrayList();

    Narrower(JoinSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        outputs = Ints.toArray(spec.outputs());
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        context.checkCancelled();
        Column lists = new Column(changes.size());
        try (Side.Matches matches = right.matches(changes)) {

            Column given = changes.column(spec.operand());
            for (int row = 0; row < changes.size(); row++) {
                matches.lookAhead(row);
                lists.add(narrowed((RowsValue) Objects.requireNonNull(given.object(row)), row, matches));
            }
        }
        Column[] columns = changes.columns().clone();
        columns[spec.operand()] = lists;
        context.emit(new Batch(columns, changes.weights(), changes.size())
                .where(row -> !lists.isNull(row))
                .select(outputs));
    }

    private @Nullable RowsValue narrowed(RowsValue list, int row, Side.Matches matches) {
        long[] neighbours = list.cells().bits();
        kept.elementsCount = 0;
        boolean searches = matches.isFarLongerThan(row, list.size());
        boolean found = !searches && matches.start(row);
        for (int item = 0; item < list.size(); item++) {
            if (!searches) {
                while (found && matches.bits(NEIGHBOUR) < neighbours[item]) {
                    found = matches.next();
                }
            } else if (item == 0 || neighbours[item] != neighbours[item - 1]) {
                found = matches.first(row, neighbours[item]);
            }
            if (found && matches.bits(NEIGHBOUR) == neighbours[item]) {
                kept.add(item);
            }
        }
        return kept.isEmpty() ? null : list.keeping(kept);
    }
}
