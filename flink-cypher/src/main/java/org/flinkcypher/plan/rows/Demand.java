package org.flinkcypher.plan.rows;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.jspecify.annotations.Nullable;

/**
 * What the rest of the query wants of some rows.
 *
 * @param read every variable that it reads
 * @param nearest its expressions up to the first aggregate, by which the planner judges which rows can merge
 * @param aggregations those of that aggregate, if the rows go straight to it. Nothing but {@code nearest} then reads their fields
 * @param ranking the one that the rows go straight to, if any
 */
public record Demand(
        Use use,
        Set<Variable> read,
        List<Expression> nearest,
        List<Clause.Aggregation> aggregations,
        @Nullable Ranking ranking) {
    private Demand(Use use, Set<Variable> read, List<Expression> nearest, List<Clause.Aggregation> aggregations) {
        this(use, read, nearest, aggregations, null);
    }

    public enum Use {
        ROWS,
        /** The rows are only aggregated, so those that differ in nothing that is read can merge early. */
        COUNT,
        /** Only which rows there are matters, not how often each occurs. */
        SET
    }

    public static Demand of(Use use, Collection<Variable> read) {
        return new Demand(
                use, Set.copyOf(read), read.stream().<Expression>map(Read::new).toList(), List.of());
    }

    /** The same, and these expressions. */
    public Demand and(List<Expression> expressions) {
        if (expressions.isEmpty()) {
            return this;
        }
        Set<Variable> all = new HashSet<>(read);
        expressions.forEach(expression -> all.addAll(Expressions.variables(expression)));
        return new Demand(
                use, all, Stream.concat(nearest.stream(), expressions.stream()).toList(), aggregations);
    }

    /** Ties under a limit go by the variables that are read later, which are the same in every plan of the query. */
    public List<Variable> tieBreakers() {
        return read.stream().sorted(Comparator.comparingInt(Variable::id)).toList();
    }

    public Demand as(Use other) {
        return new Demand(other, read, nearest, aggregations);
    }

    /** The same, where something that looks at several rows together comes before any aggregate. */
    public Demand indirectly() {
        return new Demand(use, read, nearest, List.of());
    }

    /** The same, where it is known without these variables whether they are null. */
    public Demand besideNullTestsOf(Collection<Variable> variables) {
        UnaryOperator<Expression> settled = part -> part instanceof Operate e
                        && e.operation().isNullTest()
                        && e.operands().get(0) instanceof Read tested
                        && variables.contains(tested.variable())
                ? Expression.TRUE
                : part;
        return new Demand(
                use,
                read,
                nearest.stream()
                        .map(expression -> Expressions.rewrite(expression, settled))
                        .toList(),
                aggregations);
    }

    /** The same of the variables that stand in for some others. */
    public Demand substituting(Map<Variable, Read> others) {
        Clause aggregate = Clauses.substitute(List.of(new Clause.Aggregate(List.of(), aggregations)), others)
                .get(0);
        return new Demand(
                use,
                read,
                nearest.stream()
                        .map(expression -> Expressions.substitute(expression, others))
                        .toList(),
                ((Clause.Aggregate) aggregate).aggregations());
    }

    /** Whether just aggregates of these kinds read some expression's values, where the test tells all that could. */
    public boolean onlyAggregates(
            Expression argument, Predicate<Clause.Aggregation> kind, Predicate<Expression> reads) {
        long taken = aggregations.stream()
                .filter(call -> kind.test(call) && call.arguments().equals(List.of(argument)))
                .count();
        return taken > 0 && taken == nearest.stream().filter(reads).count();
    }

    /** What these clauses, followed by this demand, want of their input. */
    public Demand before(List<Clause> clauses) {
        Demand wanted = unrankedBefore(clauses);
        Ranking first = Ranking.of(clauses)
                .filter(Ranking::canBeInlined)
                .map(found ->
                        found.inFull(and(Clauses.expressions(clauses.subList(found.clauseCount(), clauses.size())))))
                .orElse(null);
        return new Demand(wanted.use, wanted.read, wanted.nearest, wanted.aggregations, first);
    }

    private Demand unrankedBefore(List<Clause> clauses) {
        Demand all = and(Clauses.expressions(clauses));
        boolean sliced = false;
        for (int i = 0; i < clauses.size(); i++) {
            sliced |= clauses.get(i) instanceof Clause.Slice;
            if (clauses.get(i) instanceof Clause.Aggregate aggregate) {
                boolean ignoresCopies = aggregate.aggregations().stream().allMatch(Clause.Aggregation::ignoresCopies);
                return new Demand(
                        sliced ? Use.ROWS : ignoresCopies ? Use.SET : Use.COUNT,
                        all.read,
                        Stream.concat(
                                        Clauses.expressions(clauses.subList(0, i)).stream(),
                                        Clauses.expressions(List.of(lessCountedEntities(aggregate))).stream())
                                .toList(),
                        clauses.subList(0, i).stream().allMatch(Demand::takesEachRowAlone)
                                ? aggregate.aggregations()
                                : List.of());
            }
        }
        return new Demand(sliced ? Use.ROWS : use, all.read, all.nearest, List.of());
    }

    private static boolean takesEachRowAlone(Clause clause) {
        return (clause instanceof Clause.Let || clause instanceof Clause.Filter)
                && Clauses.expressions(List.of(clause)).stream().allMatch(EarlyTests::isMovable);
    }

    /** Counting a node or a relationship needs only to know that it is there. */
    private static Clause lessCountedEntities(Clause.Aggregate aggregate) {
        return new Clause.Aggregate(
                aggregate.keys(),
                aggregate.aggregations().stream()
                        .filter(call -> call.function() != AggregateFunction.COUNT
                                || call.distinct()
                                || !call.arguments().stream()
                                        .allMatch(argument -> argument instanceof Read counted
                                                && counted.variable().type().isEntity()))
                        .toList());
    }
}
