package org.flinkcypher.plan.logical;

import java.util.List;
import java.util.Set;
import org.flinkcypher.function.Functions;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;

/**
 * Tells which expressions can never raise an error. Only those may be evaluated for rows that the query, read in order,
 * would not have evaluated them for.
 */
public final class Safety {
    private static final Set<AggregateFunction> NEVER_FAIL =
            Set.of(AggregateFunction.COUNT, AggregateFunction.MIN, AggregateFunction.MAX);

    private Safety() {}

    public static boolean isSafePredicate(Expression predicate) {
        return isSafe(predicate) && isBoolean(predicate);
    }

    public static boolean isSafe(Expression expression) {
        if (expression instanceof Expression.Property e) {
            return isEntity(e.target()) || hasKind(e.target(), Type.Kind.MAP);
        } else if (expression instanceof Expression.HasLabels e) {
            return isEntity(e.target());
        } else if (expression instanceof Expression.Operate e) {
            return isSafe(e);
        } else if (expression instanceof Expression.Call e) {
            return switch (e.function()) {
                case "coalesce" -> e.arguments().stream().allMatch(Safety::isSafe);
                case "id", "type", "labels" -> isEntity(e.arguments().get(0));
                default -> SmallNumbers.cannotFail(e);
            };
        } else if (expression instanceof Expression.Case e) {
            return e.conditions().stream().allMatch(Safety::isSafePredicate)
                    && e.results().stream().allMatch(Safety::isSafe)
                    && isSafe(e.otherwise());
        } else if (expression instanceof Expression.Quantified e) {
            return isList(e.list()) && isSafePredicate(e.predicate());
        } else if (expression instanceof Expression.Subquery e) {
            return e.clauses().stream().allMatch(Safety::isSafe) && isSafe(e.result());
        }
        return expression instanceof Expression.Read
                || expression instanceof Expression.Literal
                || expression instanceof Expression.Parameter;
    }

    /** Whether the expression can differ between two evaluations for the same row. */
    public static boolean isRandom(Expression expression) {
        return Expressions.contains(expression, Safety::isRandomCall);
    }

    public static boolean isRandomCall(Expression expression) {
        return expression instanceof Expression.Call call
                && !Functions.lookup(call.function()).orElseThrow().deterministic();
    }

    private static boolean isSafe(Clause clause) {
        if (clause instanceof Clause.Let let) {
            return isSafe(let.value());
        } else if (clause instanceof Clause.Filter filter) {
            return isSafePredicate(filter.predicate());
        } else if (clause instanceof Clause.Aggregate aggregate) {
            return aggregate.aggregations().stream()
                    .allMatch(call -> NEVER_FAIL.contains(call.function())
                            && call.arguments().stream().allMatch(Safety::isSafe));
        }
        return clause instanceof Clause.Match match
                && isSafePredicate(match.where())
                && match.patterns().stream()
                        .flatMap(pattern -> pattern.nodes().stream())
                        .allMatch(node -> node.variable().type().isEntity());
    }

    private static boolean isSafe(Expression.Operate e) {
        List<Expression> operands = e.operands();
        return switch (e.operation()) {
            case AND, OR, XOR, NOT -> operands.stream().allMatch(Safety::isSafePredicate);
            case IN -> isSafe(operands.get(0)) && isList(operands.get(1));
            case TRY -> isSafe(operands.get(1));
            case FAILURE, NOW, CLOCK_READING -> true;
            case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
                SmallNumbers.cannotFail(e) && operands.stream().allMatch(Safety::isSafe);
            case LIST, SORT_KEY, KIND_KEY, COMPARABLE_KIND, READING, READING_KEY ->
                operands.stream().allMatch(Safety::isSafe);
            default -> isTest(e.operation()) && operands.stream().allMatch(Safety::isSafe);
        };
    }

    private static boolean isTest(Operation operation) {
        return switch (operation) {
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> true;
            case IS_NULL,
                    IS_NOT_NULL,
                    STARTS_WITH,
                    ENDS_WITH,
                    CONTAINS,
                    AND,
                    OR,
                    XOR,
                    NOT,
                    IN,
                    AT_MOST_ABOVE,
                    IN_NODE_SET,
                    HAS_TYPE -> true;
            default -> false;
        };
    }

    /** Whether the value, if there is one, is sure to be a boolean or null. */
    public static boolean isBoolean(Expression expression) {
        if (expression instanceof Expression.Operate e && e.operation() == Operation.TRY) {
            return e.operands().stream().allMatch(Safety::isBoolean);
        }
        if (expression instanceof Expression.Literal literal) {
            return literal.value() == null || literal.value() instanceof Boolean;
        }
        return (expression instanceof Expression.Operate e && isTest(e.operation()))
                || (expression instanceof Expression.Subquery s && s.kind() == Expression.SubqueryKind.EXISTS)
                || (expression instanceof Expression.Operate verdict && verdict.operation() == Operation.ALL_REDUCE)
                || (expression instanceof Expression.Call call
                        && call.function().equals("coalesce")
                        && call.arguments().stream().allMatch(Safety::isBoolean))
                || expression instanceof Expression.HasLabels
                || expression instanceof Expression.Quantified
                || hasKind(expression, Type.Kind.BOOLEAN);
    }

    private static boolean isList(Expression expression) {
        return (expression instanceof Expression.Literal literal && literal.value() instanceof List<?>)
                || (expression instanceof Expression.Operate e && e.operation() == Operation.LIST && isSafe(e))
                || hasKind(expression, Type.Kind.LIST);
    }

    private static boolean isEntity(Expression expression) {
        return hasKind(expression, Type.Kind.NODE) || hasKind(expression, Type.Kind.RELATIONSHIP);
    }

    private static boolean hasKind(Expression expression, Type.Kind kind) {
        return expression instanceof Expression.Read read
                && read.variable().type().kind() == kind;
    }
}
