package org.flinkcypher.operator.join;

import com.google.common.primitives.Ints;
import java.util.Objects;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.RowsValue;

/**
 * The second half of an intersection. Each left row brings a {@link Lister}'s sorted list of neighbours, and comes out
 * once for each of them that is also a neighbour of its own key.
 */
final class Intersector implements Combination {
    private static final int NEIGHBOUR = 1;

    private final JoinSpec spec;
    private final OperatorContext context;
    private final int[] outputs;
    private final BatchBuilder out;

    Intersector(JoinSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        outputs = Ints.toArray(spec.outputs());
        out = new BatchBuilder(outputs.length);
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        context.checkCancelled();
        try (Side.Matches matches = right.matches(changes)) {
            intersect(changes, matches);
        }
        context.emit(out.build());
    }

    private void intersect(Batch changes, Side.Matches matches) {
        for (int row = 0; row < changes.size(); row++) {

            RowsValue list = (RowsValue)
                    Objects.requireNonNull(changes.column(spec.operand()).object(row));
            matches.lookAhead(row);
            if (matches.isFarLongerThan(row, list.size())) {
                search(changes, row, list, matches);
            } else if (matches.start(row)) {
                merge(changes, row, list, matches);
            }
        }
    }

    private void search(Batch changes, int row, RowsValue list, Side.Matches matches) {
        for (int item = 0; item < list.size(); item++) {
            for (boolean found = matches.first(row, list.cells().bits(item)); found; found = matches.next()) {
                add(changes, row, list, item, matches, matches.index());
            }
        }
    }

    private void merge(Batch changes, int row, RowsValue list, Side.Matches matches) {
        long[] listed = list.cells().bits();
        int size = list.size();
        int item = 0;
        do {
            Column own = matches.column(NEIGHBOUR);
            int match = matches.index();
            int end = matches.takeRun();
            while (match < end && item < size) {
                long left = listed[item];
                long right = own.bits(match);
                // Parallel edges repeat a neighbour on either side.
                for (int same = item; left == right && same < size && listed[same] == right; same++) {
                    add(changes, row, list, same, matches, match);
                }
                item += left < right ? 1 : 0;
                match += left < right ? 0 : 1;
            }
        } while (item < size && matches.next());
    }

    private void add(Batch changes, int row, RowsValue list, int item, Side.Matches matches, int match) {
        int listStart = spec.leftWidth() + spec.rightWidth();
        for (int i = 0; i < outputs.length; i++) {
            int column = outputs[i];
            if (column < spec.leftWidth()) {
                out.column(i).addFrom(changes.column(column), row);
            } else if (column < listStart) {
                out.column(i).addFrom(matches.column(column - spec.leftWidth()), match);
            } else {
                out.column(i).addFrom(list.cells(), list.cell(column - listStart, item));
            }
        }
        out.endRow(Weights.times(Weights.times(changes.weight(row), list.weight(item)), matches.weightAt(match)));
        if (out.isFull()) {
            context.emit(out.build());
        }
    }
}
