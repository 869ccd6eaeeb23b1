package org.flinkcypher.plan.rule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.plan.rows.Tables;
import org.flinkcypher.semantics.Types;
import org.jspecify.annotations.Nullable;

/** What a rule may know of the whole query. */
final class Surroundings {
    private final Multiset<Variable> reads;
    private final Variables variables;
    private final Tables tables;
    private final List<Clause> leading;
    private final Function<Expression, @Nullable Type> propertyTypes;
    private final Multiset<Variable> bindings = HashMultiset.create();
    private final Map<Variable, Clause> firstBinders = new HashMap<>();
    /** Those that a loop or a quantified pattern binds. */
    private final Set<Variable> repeated = new HashSet<>();

    private final Set<Variable> aggregated = new HashSet<>();
    private final Multiset<Variable> measured = HashMultiset.create();
    private final Set<Clause> counted = new HashSet<>();

    Surroundings(Query query, Variables variables, Tables tables, Function<Expression, @Nullable Type> propertyTypes) {
        this.tables = tables;
        this.variables = variables;
        leading = query.clauses().stream().limit(1).toList();
        this.propertyTypes = propertyTypes;
        reads = Clauses.reads(query);
        Clauses.walkAll(query.clauses(), this::add);
        Clauses.expressions(query.clauses()).forEach(root -> Expressions.walk(root, this::add));
    }

    private void add(Expression part) {
        bindings.addAll(Expressions.locals(part));
        repeated.addAll(Expressions.locals(part));
        if (part instanceof Expression.Call call
                && call.function().equals("length")
                && call.arguments().get(0) instanceof Expression.Read path) {
            measured.add(path.variable());
        }
        if (part instanceof Expression.Subquery subquery
                && subquery.kind() == Expression.SubqueryKind.COUNT
                && subquery.clauses().size() == 1) {
            counted.addAll(subquery.clauses());
        }
    }

    private void add(Clause clause) {
        bindings.addAll(boundBy(clause));
        if (clause instanceof Clause.Traversal traversal) {
            repeated.addAll(traversal.route().elements());
        }
        boundBy(clause).forEach(variable -> firstBinders.putIfAbsent(variable, clause));
        if (clause instanceof Clause.Aggregate
                || (clause instanceof Clause.Let let
                        && !Collections.disjoint(Expressions.variables(let.value()), aggregated))) {
            aggregated.addAll(boundBy(clause));
        }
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

    /** Whether more is read of a path than its length. */
    boolean readsElements(Variable path) {
        return reads(path) > measured.count(path);
    }

    /** Whether just one clause matches or computes it, which is then sure to find it unbound. */
    boolean isBoundOnce(Variable variable) {
        return bindings.count(variable) == 1;
    }

    /** Whether a clause that matches a variable finds it bound already. */
    boolean isBoundBefore(Variable variable, Clause clause) {
        return repeated.contains(variable) || !clause.equals(firstBinders.get(variable));
    }

    /** Whether an expression reads no other variable, but for those that its subqueries bind. */
    boolean readsOnly(Expression expression, Variable variable) {
        List<Clause> inner = new ArrayList<>();
        Clauses.walkAll(List.of(new Clause.Filter(expression)), inner::add);
        return Expressions.variables(expression).stream()
                .allMatch(read ->
                        read.equals(variable) || inner.stream().anyMatch(clause -> !isBoundBefore(read, clause)));
    }

    /** Whether it is the result of an aggregate, or is computed from one. */
    boolean isAggregated(Variable variable) {
        return aggregated.contains(variable);
    }

    /** Whether the whole query begins with this clause, which so has no earlier rows. */
    boolean isFirst(Clause clause) {
        return leading.contains(clause);
    }

    /** What the query and the graph's schema together guarantee. */
    Type typeOf(Expression expression) {
        return Types.of(expression, propertyTypes);
    }

    /** Whether a clause is all of a {@code COUNT { }}. */
    boolean isOnlyCounted(Clause clause) {
        return counted.contains(clause);
    }

    Tables tables() {
        return tables;
    }

    Variables variables() {
        return variables;
    }

    Variable fresh(Type type) {
        return variables.fresh("", type);
    }
}
