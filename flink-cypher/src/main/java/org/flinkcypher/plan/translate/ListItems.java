package org.flinkcypher.plan.translate;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;

/**
 * Plans a comprehension or quantifier that reads the graph for each item. Each item becomes a row with its position
 * and the key of its list, never a copy of the list. The list is rebuilt once, and only if something reads it.
 */
final class ListItems {
    private final Correlation correlation;
    private final Frame items;
    private final Variable isNull;

    private ListItems(Frame frame, Expression listExpression, Variable item, Expression list) {
        Variable value = frame.column(Entities.lower(frame, list), "list");
        isNull = frame.column(new Operate(Operation.IS_NULL, new Read(value)), "");
        Set<Variable> read = new LinkedHashSet<>(List.of(value));
        GraphAccess.perItem(listExpression).forEach(part -> read.addAll(Expressions.variables(part)));
        read.remove(item);
        correlation = new Correlation(frame, read);
        items = correlation.inner();
        ClauseTranslator.unwind(items, new Read(value), item);
    }

    /** Gives the expression for the result; {@code hoist} readies the list for the frame. */
    static Expression plan(Frame frame, Expression expression, UnaryOperator<Expression> hoist) {
        if (expression instanceof Quantified e) {
            return new ListItems(frame, e, e.item(), hoist.apply(e.list())).quantify(e);
        }
        Comprehension e = (Comprehension) expression;
        ListItems rows = kept(frame, e, hoist);
        return rows.summary("list", Subqueries.collect(rows.items, e.result()));
    }

    /** The size of such a comprehension, with no list built. */
    static Optional<Expression> size(Frame frame, Expression list, UnaryOperator<Expression> hoist) {
        if (list instanceof Comprehension e && GraphAccess.occursIn(e.filter()) && Safety.isSafe(e.result())) {
            ListItems rows = kept(frame, e, hoist);
            return Optional.of(rows.summary("size", Subqueries.count(rows.items, List.of())));
        }
        return Optional.empty();
    }

    private static ListItems kept(Frame frame, Comprehension comprehension, UnaryOperator<Expression> hoist) {
        ListItems rows = new ListItems(frame, comprehension, comprehension.item(), hoist.apply(comprehension.list()));
        Lowering.filter(rows.items, Expressions.conjuncts(comprehension.filter()));
        return rows;
    }

    private Expression summary(String details, Node.Aggregation aggregation) {
        correlation.joinAggregates(details, List.of(aggregation));
        return new Case(List.of(new Read(isNull)), List.of(Expression.NULL), Subqueries.orNothing(aggregation));
    }

    private Expression quantify(Quantified quantified) {
        Expression verdict = new Read(Lowering.column(items, quantified.predicate()));
        Quantifier quantifier = quantified.quantifier();
        Node.Aggregation hits =
                countWhere(quantifier == Quantifier.ALL ? new Operate(Operation.NOT, verdict) : verdict);
        Node.Aggregation unknown = countWhere(new Operate(Operation.IS_NULL, verdict));
        correlation.joinAggregates(quantifier.name().toLowerCase(Locale.ROOT), List.of(hits, unknown));
        Expression decided = moreThan(hits, quantifier == Quantifier.SINGLE ? 1 : 0);
        Expression otherwise =
                quantifier == Quantifier.SINGLE ? moreThan(hits, 0) : new Literal(quantifier != Quantifier.ANY);
        return new Case(
                List.of(new Read(isNull), decided, moreThan(unknown, 0)),
                List.of(Expression.NULL, new Literal(quantifier == Quantifier.ANY), Expression.NULL),
                otherwise);
    }

    private Node.Aggregation countWhere(Expression condition) {
        Expression marked = new Case(List.of(condition), List.of(Expression.TRUE), Expression.NULL);
        return Subqueries.count(items, List.of(items.column(marked, "")));
    }

    private static Expression moreThan(Node.Aggregation count, long bound) {
        return new Operate(Operation.GREATER, Subqueries.orNothing(count), new Literal(bound));
    }
}
