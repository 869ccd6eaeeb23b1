package org.flinkcypher.plan.translate;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expression.SubqueryKind;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;

/** Plans {@code EXISTS}, {@code COUNT} and {@code COLLECT}, which pattern predicates and comprehensions also are. */
final class Subqueries {
    private Subqueries() {}

    /** Adds the subquery to the frame, and gives the expression for its value. */
    static Expression plan(Frame frame, Subquery subquery) {
        if (subquery.kind() == SubqueryKind.EXISTS && frame.target().fast()) {
            Optional<Expression> walked = PathPredicates.plan(frame, subquery.clauses());
            if (walked.isPresent()) {
                return walked.get();
            }
        }
        Correlation correlation = new Correlation(frame, Expressions.variables(subquery));
        Frame inner = correlation.inner();
        Demand.Use use = switch (subquery.kind()) {
            case EXISTS -> Demand.Use.SET;
            case COUNT -> Demand.Use.COUNT;
            case COLLECT -> Demand.Use.ROWS;
        };
        ClauseTranslator.translate(
                inner, subquery.clauses(), new Demand(use, Expressions.variables(subquery.result())));
        if (subquery.kind() == SubqueryKind.EXISTS) {
            return new Read(correlation.joinExistence("exists"));
        }
        Node.Aggregation aggregation =
                subquery.kind() == SubqueryKind.COUNT ? count(inner, List.of()) : collect(inner, subquery.result());
        correlation.joinAggregates(subquery.kind().name().toLowerCase(Locale.ROOT), List.of(aggregation));
        return orNothing(aggregation);
    }

    /** The size of a collected list as a count, where making the items could not have failed. */
    static Optional<Expression> size(Expression list) {
        return list instanceof Subquery e && e.kind() == SubqueryKind.COLLECT && Safety.isSafe(e.result())
                ? Optional.of(new Subquery(SubqueryKind.COUNT, e.clauses(), Expression.TRUE, e.position()))
                : Optional.empty();
    }

    static Node.Aggregation count(Frame frame, List<Variable> counted) {
        Variable count = frame.catalog.fresh("count", Type.INTEGER);
        return new Node.Aggregation(count, AggregateFunction.COUNT, false, counted, List.of());
    }

    static Node.Aggregation collect(Frame frame, Expression item) {
        Variable list = frame.catalog.fresh("list", Type.listOf(Type.ANY));
        List<Variable> items = List.of(Lowering.column(frame, item));
        return new Node.Aggregation(list, AggregateFunction.COLLECT_ALL, false, items, frame.order);
    }

    /** The result of a count or a collection that was joined back: 0 or an empty list where there were no rows. */
    static Expression orNothing(Node.Aggregation aggregation) {
        Object nothing = aggregation.function() == AggregateFunction.COUNT ? 0L : List.of();
        return new Expression.Call("coalesce", new Read(aggregation.result()), new Literal(nothing));
    }
}
