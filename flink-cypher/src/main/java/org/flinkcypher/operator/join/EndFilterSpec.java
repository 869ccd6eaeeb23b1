package org.flinkcypher.operator.join;

import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.state.column.Batch;

/** Keeps the relationships whose node in one column exists, where those nodes never change. It has no state. */
public record EndFilterSpec(int width, int column) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext hosted) {
        int[] end = {column};
        return new EndOperator(hosted, width, column, false) {
            @Override
            void load(Batch rows) {
                context.emit(rows.where(nodes.exist(rows.select(end)), true));
            }

            @Override
            void hold(Batch rows) {
                load(rows);
            }
        };
    }
}
