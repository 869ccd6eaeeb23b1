package org.flinkcypher.operator;

import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an {@linkplain ExportSpec exported} index in a plan that is installed later. The host feeds it the changes.
 *
 * @param scans whether it also emits the rows that the index has when the plan starts, which a join that reads it needs not
 * @param sought if given, the scan may leave out all other nodes, which a filter is about to drop
 */
public record ImportSpec(
        GraphIndex index, boolean scans, @Nullable Sought sought) implements OperatorSpec {
    /**
     * @param property null for the nodes' ids
     * @param values constants, one of which it must equal
     */
    public record Sought(@Nullable Property property, List<Expression> values) implements Serializable {}

    /** @param mapKey given where that column of the index holds a map of properties */
    public record Property(
            GraphIndex nodes, int column, @Nullable String mapKey) implements Serializable {}

    @Override
    public Operator create(OperatorContext context) {
        return (port, changes) -> context.emit(changes);
    }

    @Override
    public ImportSpec mapExpressions(UnaryOperator<Expression> change) {
        return sought == null
                ? this
                : new ImportSpec(
                        index,
                        scans,
                        new Sought(
                                sought.property(),
                                sought.values().stream().map(change).toList()));
    }
}
