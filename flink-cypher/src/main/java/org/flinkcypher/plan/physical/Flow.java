package org.flinkcypher.plan.physical;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;

/**
 * The rows of a step, under a filter and with computed variables that no step evaluates yet. Putting those off lets a
 * run of filters and projections become one step.
 *
 * @param columns the variable in each of the step's columns
 * @param computed other variables, as expressions over those
 * @param partitionedBy id variables whose value alone tells which subtask holds a row
 * @param groupedBy the keys by whose equivalence an aggregate has placed the rows, if it has
 */
record Flow(
        int step,
        List<Variable> columns,
        Expression filter,
        Map<Variable, Expression> computed,
        Set<Variable> partitionedBy,
        List<Variable> groupedBy,
        Traits traits) {

    /**
     * What else is known of the rows.
     *
     * @param distinct whether few of them are identical, so that merging them is not worth trying
     * @param spread whether they are known to be on more than one subtask
     */
    record Traits(boolean changing, boolean mayRetract, boolean distinct, boolean spread) {}

    Flow(int step, List<Variable> columns, Set<Variable> partitionedBy, Traits traits) {
        this(step, columns, Expression.TRUE, Map.of(), partitionedBy, List.of(), traits);
    }

    Flow groupedBy(List<Variable> keys) {
        return new Flow(step, columns, filter, computed, partitionedBy, keys, traits);
    }

    /** The expression over the step's own columns. */
    Expression resolve(Expression expression) {
        return computed.isEmpty() ? expression : Expressions.substitute(expression, computed);
    }

    /** Whether resolving the expression would evaluate some computation again. */
    boolean wouldRepeatWork(Expression expression) {
        return Expressions.variables(expression).stream()
                .map(computed::get)
                .anyMatch(value -> value != null && !isTrivial(value) && !isField(value));
    }

    boolean hasWork() {
        return !filter.equals(Expression.TRUE) || !computed.values().stream().allMatch(Flow::isTrivial);
    }

    Flow filtered(Expression predicate) {
        Expression both = Expressions.both(filter, resolve(predicate));
        return new Flow(step, columns, both, computed, partitionedBy, groupedBy, traits);
    }

    /** The same over another step with these columns. */
    Flow from(int otherStep) {
        return new Flow(otherStep, columns, filter, computed, partitionedBy, groupedBy, traits);
    }

    Flow unfiltered() {
        return new Flow(step, columns, Expression.TRUE, computed, partitionedBy, groupedBy, traits);
    }

    Flow with(Map<Variable, Expression> values) {
        Map<Variable, Expression> all = new LinkedHashMap<>(computed);
        Set<Variable> partitioning = new HashSet<>(partitionedBy);
        values.forEach((variable, value) -> {
            all.put(variable, resolve(value));
            if (value instanceof Read read && partitionedBy.contains(read.variable())) {
                partitioning.add(variable);
            }
        });
        return new Flow(step, columns, filter, all, partitioning, groupedBy, traits);
    }

    /** Whether it only reads an entry of a map, and so is cheap, and null where the map is. */
    static boolean isField(Expression value) {
        return value instanceof Expression.Property property && property.target() instanceof Read;
    }

    private static boolean isTrivial(Expression value) {
        return value instanceof Read || value instanceof Literal;
    }
}
