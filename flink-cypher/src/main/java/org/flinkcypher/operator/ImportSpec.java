package org.flinkcypher.operator;

/**
 * Stands for an {@linkplain ExportSpec exported} index in a plan that is installed later. The host feeds it the changes.
 *
 * @param scans whether it also emits the rows that the index has when the plan starts, which a join that reads it needs not
 */
public record ImportSpec(GraphIndex index, boolean scans) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return (port, changes) -> context.emit(changes);
    }
}
