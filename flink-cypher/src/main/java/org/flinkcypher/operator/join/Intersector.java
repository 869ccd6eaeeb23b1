package org.flinkcypher.operator.join;

import com.google.common.primitives.Ints;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/**
 * The second half of an intersection. Each left row brings a {@link Lister}'s list of neighbours, and comes out once for each of
 * them that is also a neighbour of its own key.
 */
final class Intersector implements Combination {
    private final JoinSpec spec;
    private final OperatorContext context;
    private final int[] outputs;
    private final Pairing edges;

    Intersector(JoinSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        outputs = Ints.toArray(spec.outputs());
        edges = Pairing.fetching(spec.keys().count(), spec.rightWidth());
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        ListItems.of(changes, spec.operand(), items -> {
            context.checkCancelled();
            edges.pair(items.pairs(), right, (found, itemOfEach) -> emit(changes, items, found, itemOfEach));
        });
    }

    private void emit(Batch changes, ListItems items, Batch found, int[] itemOfEach) {
        int size = found.size();
        Batch listed = items.gather(itemOfEach, size);
        int[] rows = new int[size];
        long[] weights = new long[size];
        for (int i = 0; i < size; i++) {
            rows[i] = items.rowOf(itemOfEach[i]);
            weights[i] = Weights.times(found.weight(i), listed.weight(i));
        }
        Column[] columns = new Column[outputs.length];
        for (int i = 0; i < outputs.length; i++) {
            int beyondLeft = outputs[i] - spec.leftWidth();
            columns[i] = beyondLeft < 0
                    ? changes.column(outputs[i]).gather(rows, size)
                    : beyondLeft < spec.rightWidth()
                            ? found.column(beyondLeft)
                            : listed.column(beyondLeft - spec.rightWidth());
        }
        context.emit(new Batch(columns, weights, size));
    }
}
