package org.flinkcypher.plan.physical;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.jspecify.annotations.Nullable;

/** Where a plan gets the rows of the graph's tables, in which every relationship has both its ends. */
interface TableSteps {
    /**
     * The rows of a table, with a {@linkplain TableColumns#variable variable for each field}, and perhaps more than are read.
     *
     * @param placedBy the field by which the reader would like them to be partitioned
     */
    Flow rows(TableSchema table, List<Field> read, @Nullable Field placedBy);

    /** The table's own index by its id or by one end, if there can be one. Its step keeps it, and it has these columns. */
    default Optional<Flow> index(TableSchema table, Field key) {
        return Optional.empty();
    }

    /** Whether that index exists whether or not a join asks for it. */
    default boolean isAlwaysIndexed(TableSchema table) {
        return false;
    }

    /** Whether the plan runs once, so that no index of its own can repay its making. */
    default boolean isReadOnce() {
        return false;
    }

    /** A step with the same columns as {@link #rows}, that may start with only the nodes whose id or property has one of some values. */
    default OptionalInt seek(TableSchema nodes, Field field, List<Expression> values) {
        return OptionalInt.empty();
    }
}
