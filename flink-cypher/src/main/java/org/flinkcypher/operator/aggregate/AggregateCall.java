package org.flinkcypher.operator.aggregate;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.operator.SortColumn;

/**
 * One aggregate over columns of the input.
 *
 * @param arguments none for {@code count(*)}; the value and then the fraction for a percentile
 * @param order the order of {@code collect} and {@code FIRST}, whose ties go by value
 * @param limit how many items {@code collect} gives at most: its first or, if negative, its last
 */
public record AggregateCall(
        AggregateFunction function, boolean distinct, List<Integer> arguments, List<SortColumn> order, long limit)
        implements Serializable {
    public AggregateCall(
            AggregateFunction function, boolean distinct, List<Integer> arguments, List<SortColumn> order) {
        this(function, distinct, arguments, order, Long.MAX_VALUE);
    }

    public AggregateCall {
        arguments = List.copyOf(arguments);
        order = List.copyOf(order);
    }

    /** Whether the state of two parts of a group adds up to that of the whole. */
    boolean isAdditive() {
        return switch (function) {
            case COUNT, SUM, AVG, STDEV, STDEVP -> !distinct;
            default -> false;
        };
    }

    boolean dropsDuplicates() {
        return distinct && function != AggregateFunction.MIN && function != AggregateFunction.MAX;
    }
}
