package org.flinkcypher.plan.rows;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;

/**
 * What the rest of the query wants of some rows.
 *
 * @param read every variable that it reads
 * @param nearest its expressions up to the first aggregate, by which the planner judges which rows can merge
 */
public record Demand(Use use, Set<Variable> read, List<Expression> nearest) {
    public enum Use {
        ROWS,
        /** The rows are only aggregated, so those that differ in nothing that is read can merge early. */
        COUNT,
        /** Only which rows there are matters, not how often each occurs. */
        SET
    }

    public static Demand of(Use use, Collection<Variable> read) {
        return new Demand(
                use, Set.copyOf(read), read.stream().<Expression>map(Read::new).toList());
    }

    /** The same, and these expressions. */
    public Demand and(List<Expression> expressions) {
        Set<Variable> all = new HashSet<>(read);
        expressions.forEach(expression -> all.addAll(Expressions.variables(expression)));
        return new Demand(
                use, all, Stream.concat(nearest.stream(), expressions.stream()).toList());
    }

    /** What these clauses, followed by this demand, want of their input. */
    public Demand before(List<Clause> clauses) {
        Demand all = and(Clauses.expressions(clauses));
        boolean sliced = false;
        for (int i = 0; i < clauses.size(); i++) {
            sliced |= clauses.get(i) instanceof Clause.Slice;
            if (clauses.get(i) instanceof Clause.Aggregate aggregate) {
                boolean ignoresCopies = aggregate.aggregations().stream().allMatch(Clause.Aggregation::ignoresCopies);
                return new Demand(
                        sliced ? Use.ROWS : ignoresCopies ? Use.SET : Use.COUNT,
                        all.read,
                        Clauses.expressions(clauses.subList(0, i + 1)));
            }
        }
        return new Demand(sliced ? Use.ROWS : use, all.read, all.nearest);
    }
}
