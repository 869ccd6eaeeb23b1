package org.flinkcypher.plan.rule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.function.Function;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.semantics.Types;
import org.jspecify.annotations.Nullable;

/** What a rule may know of the whole query. */
final class Surroundings {
    private final Multiset<Variable> reads;
    private final Variables variables;
    private final List<Clause> leading;
    private final Function<Expression, @Nullable Type> propertyTypes;
    private final Multiset<Variable> bindings = HashMultiset.create();

    Surroundings(Query query, Variables variables, Function<Expression, @Nullable Type> propertyTypes) {
        this.variables = variables;
        leading = query.clauses().stream().limit(1).toList();
        this.propertyTypes = propertyTypes;
        reads = Clauses.reads(query);
        Clauses.walkAll(query.clauses(), clause -> bindings.addAll(boundBy(clause)));
        Clauses.expressions(query.clauses())
                .forEach(root -> Expressions.walk(root, part -> bindings.addAll(Expressions.locals(part))));
    }

    /** The variables that a clause gives a value, or matches again. */
    static List<Variable> boundBy(Clause clause) {
        if (clause instanceof Clause.Match match) {
            return match.variables();
        } else if (clause instanceof Clause.Let let) {
            return List.of(let.variable());
        } else if (clause instanceof Clause.Unwind unwind) {
            return List.of(unwind.item());
        } else if (clause instanceof Clause.Components components) {
            return List.of(components.node(), components.component());
        } else if (clause instanceof Clause.CheapestPath cheapest) {
            return List.of(cheapest.path(), cheapest.weight());
        } else if (clause instanceof Clause.Traversal traversal) {
            return List.of(traversal.start(), traversal.end(), traversal.path(), traversal.counts());
        } else if (clause instanceof Clause.Aggregate aggregate) {
            return aggregate.aggregations().stream()
                    .map(Clause.Aggregation::result)
                    .toList();
        }
        return clause instanceof Clause.Union union ? union.results() : List.of();
    }

    /** How often the query reads, matches, passes on or returns a variable. */
    int reads(Variable variable) {
        return reads.count(variable);
    }

    /** Whether just one clause matches or computes it, which is then sure to find it unbound. */
    boolean isBoundOnce(Variable variable) {
        return bindings.count(variable) == 1;
    }

    /** Whether the whole query begins with this clause, which so has no earlier rows. */
    boolean isFirst(Clause clause) {
        return leading.contains(clause);
    }

    /** What the query and the graph's schema together guarantee. */
    Type typeOf(Expression expression) {
        return Types.of(expression, propertyTypes);
    }

    Variables variables() {
        return variables;
    }

    Variable fresh(Type type) {
        return variables.fresh("", type);
    }
}
