package org.flinkcypher.operator.join;

import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;

/** All pairs of a join that spreads its hubs: those that it has made, on port 0, and those of its {@link HubBlocks}, on port 1. */
public record BlockProductSpec() implements OperatorSpec {
    /** A block's mask has a bit for each. */
    public static final int MOST_COLUMNS = Long.SIZE;

    @Override
    public Operator create(OperatorContext context) {
        return (port, rows) -> {
            if (port == 0) {
                context.emit(rows);
            } else {
                HubBlocks.emitPairs(rows, context);
            }
        };
    }
}
