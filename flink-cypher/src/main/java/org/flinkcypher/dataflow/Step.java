package org.flinkcypher.dataflow;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.SharedIndex;
import org.jspecify.annotations.Nullable;

/**
 * One operator of a dataflow, with an input for each port.
 *
 * @param changing whether any input can change after the initial snapshot
 * @param mayRetract whether any input row can have a negative weight
 * @param shared over a resident graph, what the operator reads in place of its last port
 */
public record Step(
        OperatorSpec spec,
        List<Input> inputs,
        int stage,
        boolean changing,
        boolean mayRetract,
        @Nullable Shared shared) implements Serializable {

    public Step with(OperatorSpec otherSpec, int otherStage) {
        return new Step(otherSpec, inputs, otherStage, changing, mayRetract, shared);
    }

    public record Input(int step, Exchange exchange) implements Serializable {}

    /** Some steps, and the one among them whose rows are wanted. */
    public record Subplan(List<Step> steps, int output) implements Serializable {}

    /** An index over those rows, which all queries that ask for the same one use. */
    public record Shared(Subplan rows, SharedIndex index) implements Serializable {}
}
