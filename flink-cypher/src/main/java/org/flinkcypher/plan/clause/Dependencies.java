package org.flinkcypher.plan.clause;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Rows;

/** Which variables follow from which others: an aggregate from its group, and a projection from what it reads. */
final class Dependencies {
    private final Map<Variable, Collection<Variable>> sources = new HashMap<>();

    private final Set<Variable> aggregated = new HashSet<>();

    void note(Clause.Aggregation call, Collection<Variable> keys) {
        sources.put(call.result(), keys);
        aggregated.add(call.result());
    }

    void note(Clause.Let let, Rows rows) {
        // A row's reading of the clock is exact only where it matters to that row.
        if (!Safety.isRandom(let.value()) && !Expressions.contains(let.value(), GraphAccess::isClock)) {
            sources.put(
                    let.variable(),
                    Expressions.variables(let.value()).stream()
                            .filter(rows::has)
                            .toList());
            if (Expressions.contains(
                    let.value(),
                    part -> part instanceof Expression.Subquery
                            || (part instanceof Expression.Read read && aggregated.contains(read.variable())))) {
                aggregated.add(let.variable());
            }
        }
    }

    /** For those that an outer join may set to null, or that each branch of a union computes in its own way. */
    void forget(Collection<Variable> variables) {
        variables.forEach(sources::remove);
    }

    /** Whether it is an aggregate or a subquery, or is computed from one. */
    boolean isAggregated(Variable variable) {
        return aggregated.contains(variable);
    }

    /** Whether it follows from this node, and is not the same in all rows. */
    boolean isValueOf(Variable variable, Variable node) {
        return follows(variable, List.of(node)) && !follows(variable, List.of());
    }

    /** Whether rows that agree in these keys agree in the variable too. */
    boolean follows(Variable variable, Collection<Variable> keys) {
        // Each is visited once, however many projections read it.
        return Streams.stream(Traverser.<Variable>forGraph(
                                next -> keys.contains(next) ? List.of() : sources.getOrDefault(next, List.of()))
                        .breadthFirst(variable))
                .allMatch(source -> keys.contains(source) || sources.containsKey(source));
    }
}
