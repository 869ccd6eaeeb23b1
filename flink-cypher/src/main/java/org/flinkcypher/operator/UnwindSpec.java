package org.flinkcypher.operator;

import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;

/** One row for each item of the list in the last column: the other columns, the item and its position. No state. */
public record UnwindSpec() implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return (port, changes) -> unwind(changes, context);
    }

    private static void unwind(Batch changes, OperatorContext context) {
        int kept = changes.width() - 1;
        BatchBuilder out = new BatchBuilder(kept + 2);
        for (int row = 0; row < changes.size(); row++) {
            Object value = changes.column(kept).get(row);
            List<?> items = value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
            long position = 0;
            for (Object item : items) {
                for (int column = 0; column < kept; column++) {
                    out.column(column).addFrom(changes.column(column), row);
                }
                out.column(kept).add(item);
                out.column(kept + 1).addLong(position++);
                out.endRow(changes.weight(row));
                if (out.isFull()) {
                    context.emit(out.build());
                }
            }
        }
        context.emit(out.build());
    }
}
