package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.Containers;
import org.flinkcypher.function.Functions;
import org.flinkcypher.function.Operations;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.RelationshipValue;

/** Walks an expression for each row, with whole nodes and relationships as values. */
final class NaiveExpressions {
    private final NaiveEvaluator clauses;
    private final Map<Long, NodeValue> nodes;
    private final Map<String, Object> parameters;
    private final long now;

    NaiveExpressions(NaiveEvaluator clauses, Map<Long, NodeValue> nodes, Map<String, Object> parameters, long now) {
        this.clauses = clauses;
        this.nodes = nodes;
        this.parameters = parameters;
        this.now = now;
    }

    boolean holds(Expression condition, Assignment row) {
        return Boolean.TRUE.equals(Operations.truth(evaluate(condition, row)));
    }

    List<Object> evaluateAll(List<Expression> expressions, Assignment row) {
        List<Object> values = new ArrayList<>();
        expressions.forEach(expression -> values.add(evaluate(expression, row)));
        return values;
    }

    Object evaluate(Expression expression, Assignment row) {
        if (expression instanceof Expression.Literal e) {
            return e.value();
        } else if (expression instanceof Expression.Parameter e) {
            return parameters.get(e.name());
        } else if (expression instanceof Expression.Read e) {
            return row.get(e.variable());
        } else if (expression instanceof Expression.Property e) {
            return Containers.property(evaluate(e.target(), row), e.key());
        } else if (expression instanceof Expression.HasLabels e) {
            Object target = evaluate(e.target(), row);
            return target == null ? null : e.test().holdsFor(Containers.labels(target));
        } else if (expression instanceof Expression.Operate e) {
            return operate(e, row);
        } else if (expression instanceof Expression.Call e) {
            return call(e, row);
        } else if (expression instanceof Expression.Case e) {
            for (int i = 0; i < e.conditions().size(); i++) {
                if (holds(e.conditions().get(i), row)) {
                    return evaluate(e.results().get(i), row);
                }
            }
            return evaluate(e.otherwise(), row);
        } else if (expression instanceof Expression.Comprehension e) {
            return comprehend(e, row);
        } else if (expression instanceof Expression.Quantified e) {
            return quantify(e, row);
        } else if (expression instanceof Expression.Reduce e) {
            return reduce(e, row);
        }
        Expression.Subquery subquery = (Expression.Subquery) expression;
        List<Assignment> rows = clauses.run(subquery.clauses(), row);
        return switch (subquery.kind()) {
            case EXISTS -> !rows.isEmpty();
            case COUNT -> (long) rows.size();
            case COLLECT ->
                rows.stream().map(inner -> evaluate(subquery.result(), inner)).toList();
        };
    }

    private Object operate(Expression.Operate e, Assignment row) {
        if (e.operation() == Operation.NOW) {
            return now;
        } else if (e.operation() != Operation.AND && e.operation() != Operation.OR) {
            return Operations.of(e.operation())
                    .apply(evaluateAll(e.operands(), row).toArray());
        }
        boolean deciding = e.operation() == Operation.OR;
        List<Boolean> truths = new ArrayList<>();
        List<EvaluationException> failures = new ArrayList<>();
        for (Expression operand : e.operands()) {
            try {
                truths.add(Operations.truth(evaluate(operand, row)));
            } catch (EvaluationException failure) {
                if (!truths.contains(deciding) && takesOperators(e)) {
                    throw failure;
                }
                failures.add(failure);
            }
        }

        if (truths.contains(deciding)) {
            return deciding;
        } else if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        return truths.contains(null) ? null : !deciding;
    }

    /** Among such operands only an earlier one is sure to hide a failure. */
    private static boolean takesOperators(Expression expression) {
        return Expressions.contains(
                expression,
                part -> part instanceof Expression.Subquery
                        || (part instanceof Expression.Call call
                                && call.function().endsWith("node"))
                        || (part instanceof Expression.Operate operate && operate.operation() == Operation.NOW));
    }

    private Object call(Expression.Call e, Assignment row) {
        if (e.function().equals("coalesce")) {
            return e.arguments().stream()
                    .map(argument -> evaluate(argument, row))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        Object[] arguments = evaluateAll(e.arguments(), row).toArray();
        if (e.function().endsWith("node") && arguments[0] instanceof RelationshipValue relationship) {
            return nodes.get(e.function().equals("startnode") ? relationship.start() : relationship.end());
        }
        return Functions.lookup(e.function()).orElseThrow().apply(arguments);
    }

    private Object comprehend(Expression.Comprehension e, Assignment row) {
        Object list = evaluate(e.list(), row);
        return list == null
                ? null
                : Containers.items(list).stream()
                        .map(item -> row.with(e.item(), item))
                        .filter(inner -> holds(e.filter(), inner))
                        .map(inner -> evaluate(e.result(), inner))
                        .toList();
    }

    private Boolean quantify(Expression.Quantified e, Assignment row) {
        Object list = evaluate(e.list(), row);
        if (list == null) {
            return null;
        }
        List<Boolean> truths = Containers.items(list).stream()
                .map(item -> Operations.truth(evaluate(e.predicate(), row.with(e.item(), item))))
                .toList();
        int holding = Collections.frequency(truths, true);
        Boolean ifNoneIsOpen = switch (e.quantifier()) {
            case ALL -> !truths.contains(false);
            case ANY -> holding > 0;
            case NONE -> holding == 0;
            case SINGLE -> holding == 1;
        };
        boolean settled = switch (e.quantifier()) {
            case ALL -> truths.contains(false);
            case ANY, NONE -> holding > 0;
            case SINGLE -> holding > 1;
        };
        return (settled || !truths.contains(null)) ? ifNoneIsOpen : null;
    }

    private Object reduce(Expression.Reduce e, Assignment row) {
        Object value = evaluate(e.initial(), row);
        Object list = evaluate(e.list(), row);
        if (list == null) {
            return null;
        }
        for (Object item : Containers.items(list)) {
            value = evaluate(e.step(), row.with(e.accumulator(), value).with(e.item(), item));
        }
        return value;
    }
}
