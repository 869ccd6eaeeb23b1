package org.flinkcypher.operator.aggregate;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.SortColumn;

/**
 * Groups rows by their first {@code keyCount} columns and gives the keys and then one column a call. With no calls it
 * is {@code DISTINCT}. With no keys there is always exactly one row.
 *
 * @param route the key columns by whose {@link org.flinkcypher.operator.Routing} key the input is partitioned
 */
public record AggregateSpec(int keyCount, List<Integer> route, List<AggregateCall> calls) implements OperatorSpec {
    public AggregateSpec {
        route = List.copyOf(route);
        calls = List.copyOf(calls);
        if (route.stream().anyMatch(column -> column >= keyCount)) {
            throw new IllegalArgumentException("The route " + route + " is not among " + keyCount + " keys");
        }
    }

    /** {@code partial} runs before the shuffle and gives the keys first; {@code merge} runs after it. */
    public record Split(OperatorSpec partial, OperatorSpec merge) {}

    @Override
    public Operator create(OperatorContext context) {
        return new AggregateOperator(this, false, context);
    }

    @Override
    public List<?> sites() {
        return calls;
    }

    /** The number of leading input columns that are read. */
    int inputWidth() {
        int width = keyCount;
        for (AggregateCall call : calls) {
            for (int column : call.arguments()) {
                width = Math.max(width, column + 1);
            }
            for (SortColumn key : call.order()) {
                width = Math.max(width, key.column() + 1);
            }
        }
        return width;
    }

    /** The same aggregate in two steps, if rows can be combined before they are shuffled. */
    public Optional<Split> split() {
        return calls.stream().allMatch(AggregateCall::isAdditive)
                ? Optional.of(new Split(new Partial(this), new Merge(this)))
                : Optional.empty();
    }

    private record Partial(AggregateSpec whole) implements OperatorSpec {
        @Override
        public Operator create(OperatorContext context) {
            return new PartialAggregateOperator(whole, context);
        }

        @Override
        public List<?> sites() {
            return whole.calls();
        }
    }

    private record Merge(AggregateSpec whole) implements OperatorSpec {
        @Override
        public Operator create(OperatorContext context) {
            return new AggregateOperator(whole, true, context);
        }

        @Override
        public List<?> sites() {
            return whole.calls();
        }
    }
}
