package org.flinkcypher.plan.clause;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.ClockComparison;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;

/** Replaces the parts of one expression that read the graph or the clock with reads of what operators give for them. */
final class Hoisting {
    private final ClausePlanner planner;
    /** Grows by those operators. */
    private Rows rows;

    /** Whether errors are caught, and so must come in the expression itself and not in an operator before it. */
    private boolean isTried;

    private Hoisting(ClausePlanner planner, Rows rows) {
        this.planner = planner;
        this.rows = rows;
    }

    static Lowered of(ClausePlanner planner, Rows rows, Expression expression) {
        Hoisting hoisting = new Hoisting(planner, rows);
        Expression hoisted = hoisting.hoist(expression, Expression.TRUE);
        return new Lowered(hoisting.rows, hoisted);
    }

    /** @param guard true for the rows in which Cypher would evaluate the expression; the others must raise no error */
    private Expression hoist(Expression expression, Expression guard) {
        if (!GraphAccess.occursIn(expression)) {
            return expression;
        } else if (expression instanceof Subquery subquery) {
            Subquery guarded = guarded(subquery, guard);
            return take(Subqueries.plan(planner, rows, guarded));
        } else if (GraphAccess.occursForEachItem(expression)) {
            Expression list = listOf(expression, guard);
            return take(ListItems.plan(planner, rows, expression, list));
        } else if (expression instanceof Expression.Call call && GraphAccess.isEndpoint(call)) {
            return endpoint(call, guard);
        }
        Optional<ClockComparison> timed = ClockComparison.of(expression);
        if (timed.isPresent()) {
            Expression operand = hoist(timed.get().operand(), guard);
            if (isTried) {
                return take(timed.get().planFailingInPlace(rows, operand));
            }
            return take(timed.get().plan(rows, Safety.isSafe(operand) ? operand : onlyIf(guard, operand)));
        } else if (expression instanceof Operate e && e.operation() == Operation.TRY && !isTried) {
            isTried = true;
            Expression hoisted = hoistOperands(e, guard);
            isTried = false;
            return hoisted;
        } else if (expression instanceof Case choice) {
            return hoistCase(choice, guard);
        } else if (expression instanceof Operate e
                && (e.operation() == Operation.AND || e.operation() == Operation.OR)) {
            return hoistLogic(e, guard);
        } else if (expression instanceof Expression.Call call && call.function().equals("coalesce")) {
            return hoistCoalesce(call, guard);
        } else if (TimedValues.readsClock(expression)) {
            Expression ready = hoistBesideClock(expression, guard);
            return take(TimedValues.plan(rows, ready));
        } else if (expression instanceof Expression.Call call && call.function().equals("size")) {
            return hoistSize(call, guard);
        }
        return hoistOperands(expression, guard);
    }

    /** Leaves the clock's own value in place. */
    private Expression hoistBesideClock(Expression expression, Expression guard) {
        return Expressions.mapChildren(
                expression,
                operand -> TimedValues.readsClock(operand)
                                && !(operand instanceof Case)
                                && !GraphAccess.isEndpoint(operand)
                        ? hoistBesideClock(operand, guard)
                        : hoist(operand, guard));
    }

    private Expression take(Lowered lowered) {
        rows = lowered.rows();
        return lowered.value();
    }

    private Expression listOf(Expression loop, Expression guard) {
        return onlyIf(guard, hoist(Expressions.children(loop).get(0), guard));
    }

    /** Builds no list where making its items could not have failed. */
    private Expression hoistSize(Expression.Call size, Expression guard) {
        Expression list = size.arguments().get(0);
        if (list instanceof Comprehension e && GraphAccess.occursIn(e.filter()) && Safety.isSafe(e.result())) {
            Expression items = listOf(e, guard);
            return take(ListItems.size(planner, rows, e, items));
        }
        return hoistOperands(size, guard);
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
        Variable node = rows.catalog().fresh("", Type.NODE);
        rows = Entities.lower(rows, onlyIf(guard, new Operate(end, relationship)))
                .as(node);
        return new Read(node);
    }

    private Subquery guarded(Subquery subquery, Expression guard) {
        if (guard.equals(Expression.TRUE) || Safety.isSafe(subquery)) {
            return subquery;
        }
        Rows.Named reached = Entities.lower(rows, guard).named("reached");
        rows = reached.rows();
        List<Clause> clauses = new ArrayList<>(List.of(new Clause.Filter(new Read(reached.variable()))));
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
