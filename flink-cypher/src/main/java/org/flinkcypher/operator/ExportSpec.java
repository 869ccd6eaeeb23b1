package org.flinkcypher.operator;

/** Offers the index on its port to the plans that are installed while the job runs. */
public record ExportSpec(GraphIndex index) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return (port, changes) -> {};
    }
}
