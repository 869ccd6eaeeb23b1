package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;

/** Turns a query's expression into one over a frame's columns, first adding the operators that its parts need. */
final class Lowering {
    private final Frame frame;

    private Lowering(Frame frame) {
        this.frame = frame;
    }

    static Expression lower(Frame frame, Expression expression) {
        if (!Safety.isSafe(expression)) {
            frame.awaitCallers();
        }
        return Entities.lower(frame, new Lowering(frame).hoist(expression, Expression.TRUE));
    }

    static Variable column(Frame frame, Expression expression) {
        return frame.column(lower(frame, expression), "");
    }

    /** As {@link #column}, but an entity stays an id: enough to sort by, count or tell apart. */
    static Variable identity(Frame frame, Expression expression) {
        return expression instanceof Read read ? read.variable() : column(frame, expression);
    }

    /** Adds a variable. */
    static void let(Frame frame, Variable variable, Expression value) {
        Expression lowered = lower(frame, frame.catalog.isId(variable) ? new Operate(Operation.NODE_ID, value) : value);
        frame.plan = frame.plan.let(variable, lowered);
        if (value instanceof Read read && frame.tables.containsKey(read.variable())) {
            frame.tables.put(variable, frame.tables.get(read.variable()));
        }
    }

    /**
     * Applies conjuncts. One that is false hides the errors of those after it, so they keep their order, except that
     * those that cannot fail go first.
     */
    static void filter(Frame frame, List<Expression> all) {
        List<Expression> conjuncts = all.stream()
                .map(conjunct -> CollectedList.asSemiJoin(frame, conjunct))
                .toList();
        List<Expression> plain = new ArrayList<>();
        List<Expression> ordered = new ArrayList<>(conjuncts);
        ordered.removeIf(Conditions::isMovable);
        ordered.sort(Comparator.comparing(conjunct -> !Safety.isSafePredicate(conjunct)));
        filter(
                frame,
                Expressions.and(conjuncts.stream().filter(Conditions::isMovable).toList()));
        for (Expression conjunct : ordered) {
            if (GraphAccess.occursIn(conjunct)) {
                filter(frame, Expressions.and(plain));
                plain.clear();
                filter(frame, conjunct);
            } else {
                plain.add(conjunct);
            }
        }
        filter(frame, Expressions.and(plain));
    }

    private static void filter(Frame frame, Expression predicate) {
        Expression lowered = lower(frame, predicate);
        frame.plan = frame.plan.filter(lowered);
    }

    /**
     * Replaces the parts that take operators with reads of their results.
     *
     * @param guard true for the rows in which Cypher would evaluate the expression; the others must raise no error
     */
    private Expression hoist(Expression expression, Expression guard) {
        if (!GraphAccess.occursIn(expression)) {
            return expression;
        } else if (expression instanceof Subquery subquery) {
            return Subqueries.plan(frame, guarded(subquery, guard));
        } else if (GraphAccess.occursForEachItem(expression)) {
            return ListItems.plan(frame, expression, list -> onlyIf(guard, hoist(list, guard)));
        } else if (expression instanceof Expression.Call call && GraphAccess.isEndpoint(call)) {
            return endpoint(call, guard);
        } else if (GraphAccess.isClock(expression)) {
            throw ClockComparison.refusal(frame.catalog.position(expression));
        }
        Optional<ClockComparison> timed = ClockComparison.of(expression);
        if (timed.isPresent()) {
            return timed.get().plan(frame, operand -> {
                Expression hoisted = hoist(operand, guard);
                return Safety.isSafe(hoisted) ? hoisted : onlyIf(guard, hoisted);
            });
        } else if (expression instanceof Case choice) {
            return hoistCase(choice, guard);
        } else if (expression instanceof Operate e
                && (e.operation() == Operation.AND || e.operation() == Operation.OR)) {
            return hoistLogic(e, guard);
        } else if (expression instanceof Expression.Call call && call.function().equals("coalesce")) {
            return hoistCoalesce(call, guard);
        } else if (expression instanceof Expression.Call call && call.function().equals("size")) {
            return ListItems.size(frame, call.arguments().get(0), list -> onlyIf(guard, hoist(list, guard)))
                    .or(() -> Subqueries.size(call.arguments().get(0)).map(count -> hoist(count, guard)))
                    .orElseGet(() -> hoistOperands(call, guard));
        }
        return hoistOperands(expression, guard);
    }

    private Expression hoistOperands(Expression expression, Expression guard) {
        return Expressions.mapChildren(expression, operand -> hoist(operand, guard));
    }

    private Expression hoistCase(Case choice, Expression guard) {
        List<Expression> conditions = new ArrayList<>();
        List<Expression> results = new ArrayList<>();
        for (int i = 0; i < choice.conditions().size(); i++) {
            Expression condition = hoistUnless(choice.conditions().get(i), guard, conditions);
            Expression result = choice.results().get(i);
            results.add(
                    GraphAccess.occursIn(result)
                            ? hoist(result, onlyIf(unless(guard, conditions), condition))
                            : result);
            conditions.add(condition);
        }
        return new Case(conditions, results, hoistUnless(choice.otherwise(), guard, conditions));
    }

    private Expression hoistCoalesce(Expression.Call call, Expression guard) {
        List<Expression> choices = new ArrayList<>();
        List<Expression> deciding = new ArrayList<>();
        for (Expression choice : call.arguments()) {
            Expression hoisted = hoistUnless(choice, guard, deciding);
            choices.add(hoisted);
            deciding.add(new Operate(Operation.IS_NOT_NULL, hoisted));
        }
        return new Expression.Call(call.function(), choices);
    }

    private Expression hoistLogic(Operate logic, Expression guard) {
        List<Expression> operands = new ArrayList<>();
        List<Expression> deciding = new ArrayList<>();
        for (Expression operand : logic.operands()) {
            Expression hoisted = hoistUnless(operand, guard, deciding);
            operands.add(hoisted);
            deciding.add(logic.operation() == Operation.OR ? hoisted : new Operate(Operation.NOT, hoisted));
        }
        return new Operate(logic.operation(), operands);
    }

    private Expression hoistUnless(Expression expression, Expression guard, List<Expression> deciding) {
        return GraphAccess.occursIn(expression) ? hoist(expression, unless(guard, deciding)) : expression;
    }

    private Expression endpoint(Expression.Call call, Expression guard) {
        Operation end = call.function().equals("startnode") ? Operation.START_ID : Operation.END_ID;
        Expression relationship = hoist(call.arguments().get(0), guard);
        Variable node = frame.catalog.fresh("", Type.NODE);
        Expression id = Entities.lower(frame, onlyIf(guard, new Operate(end, relationship)));
        frame.plan = frame.plan.let(node, id);
        return new Read(node);
    }

    private Subquery guarded(Subquery subquery, Expression guard) {
        if (guard.equals(Expression.TRUE) || Safety.isSafe(subquery)) {
            return subquery;
        }
        Variable reached = frame.column(Entities.lower(frame, guard), "reached");
        List<Clause> clauses = new ArrayList<>(List.of(new Clause.Filter(new Read(reached))));
        clauses.addAll(subquery.clauses());
        return new Subquery(subquery.kind(), clauses, subquery.result(), subquery.position());
    }

    private static Expression onlyIf(Expression guard, Expression value) {
        return guard.equals(Expression.TRUE) ? value : new Case(List.of(guard), List.of(value), Expression.NULL);
    }

    /** One flat choice, so that a long {@code CASE} or {@code OR} does not make a deep guard. */
    private static Expression unless(Expression guard, List<Expression> deciding) {
        if (deciding.isEmpty()) {
            return guard;
        }
        return onlyIf(
                guard,
                new Case(
                        List.copyOf(deciding),
                        Collections.nCopies(deciding.size(), Expression.FALSE),
                        Expression.TRUE));
    }
}
