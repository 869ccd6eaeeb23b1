package org.flinkcypher.operator.aggregate;

import com.google.common.math.LongMath;
import java.util.List;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.SortColumn;

/**
 * Of each partition, the {@code limit} rows after the first {@code skip}. A row counts as often as its weight says,
 * and ties in the order are broken by all columns.
 *
 * @param route the columns by which the input is partitioned: those of {@code partition}, except for {@link #local}
 */
public record TopSpec(
        int width, List<Integer> partition, List<SortColumn> order, long skip, long limit, List<Integer> route)
        implements OperatorSpec {

    public TopSpec {
        partition = List.copyOf(partition);
        order = List.copyOf(order);
        route = List.copyOf(route);
    }

    public TopSpec(int width, List<Integer> partition, List<SortColumn> order, long skip, long limit) {
        this(width, partition, order, skip, limit, partition);
    }

    /**
     * A pass before the shuffle, over input that is partitioned by {@code route}, which keeps every row that this spec
     * may need. It ranks each shard apart, because rescaling moves whole shards.
     */
    public TopSpec local() {
        return new TopSpec(width, partition, order, 0, end(), route);
    }

    @Override
    public Operator create(OperatorContext context) {
        return context.hasLaterChanges() ? new TopOperator(this, context) : new BatchTopOperator(this, context);
    }

    /** The position after the last one that is kept. */
    long end() {
        return LongMath.saturatedAdd(skip, limit);
    }
}
