package org.flinkcypher.operator;

import org.flinkcypher.graph.Snapshots;

/** Drops the initial snapshot, for the terms of a delta plan that cannot match before there is a graph. */
public record LaterChangesSpec() implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return (port, changes) -> {
            if (context.time() != Snapshots.INITIAL) {
                context.emit(changes);
            }
        };
    }
}
