package org.flinkcypher.operator;

import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** The one row with no columns from which a query starts. */
public record UnitSpec() implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return new Operator() {
            @Override
            public void accept(int port, Batch changes) {
                throw new IllegalStateException("The starting row has no input");
            }

            @Override
            public void endSnapshot() {
                if (context.owns(0)) {
                    context.emit(new Batch(new Column[0], new long[] {1}, 1));
                }
            }
        };
    }
}
