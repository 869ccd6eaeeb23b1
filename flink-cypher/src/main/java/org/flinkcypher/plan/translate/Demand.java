package org.flinkcypher.plan.translate;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Variable;

/**
 * What the rest of the query wants of some rows.
 *
 * @param read the variables that it reads
 */
record Demand(Use use, Set<Variable> read) {

    enum Use {
        ROWS,
        /** The rows are only aggregated, so those that differ in nothing that is read can merge early. */
        COUNT,
        /** Only which rows there are matters, not how often each occurs. */
        SET
    }

    /** What these clauses, followed by this demand, want of their input. */
    Demand before(List<Clause> clauses) {
        Set<Variable> all = new HashSet<>(read);
        all.addAll(Clauses.variables(clauses));
        return new Demand(useBefore(clauses), all);
    }

    private Use useBefore(List<Clause> clauses) {
        for (Clause clause : clauses) {
            if (clause instanceof Clause.Slice) {
                return Use.ROWS;
            } else if (clause instanceof Clause.Aggregate aggregate) {
                return aggregate.aggregations().stream().allMatch(Demand::ignoresCopies) ? Use.SET : Use.COUNT;
            }
        }
        return use;
    }

    private static boolean ignoresCopies(Clause.Aggregation aggregation) {
        return aggregation.distinct()
                || aggregation.function() == AggregateFunction.MIN
                || aggregation.function() == AggregateFunction.MAX;
    }
}
