package org.flinkcypher.operator;

import java.util.List;
import org.flinkcypher.graph.Field;

/** Passes on some columns of a table's changes, which the host feeds to its one port. */
public record ScanSpec(String table, List<Field> fields) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return (port, changes) -> context.emit(changes);
    }
}
