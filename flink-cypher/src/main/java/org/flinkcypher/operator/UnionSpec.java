package org.flinkcypher.operator;

import java.util.List;
import org.flinkcypher.state.column.Batch;

/** The sum of its ports, each times a factor. With no port it is empty. */
public record UnionSpec(List<Long> factors) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return (port, changes) -> context.emit(scaled(changes, factors.get(port)));
    }

    private static Batch scaled(Batch rows, long factor) {
        if (factor == 1) {
            return rows;
        }
        long[] weights = new long[rows.size()];
        for (int row = 0; row < weights.length; row++) {
            weights[row] = Weights.times(rows.weight(row), factor);
        }
        return new Batch(rows.columns(), weights, rows.size());
    }
}
