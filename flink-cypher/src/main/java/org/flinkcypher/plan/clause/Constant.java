package org.flinkcypher.plan.clause;

import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.expression.RowExpression;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Evaluates the parts of clauses that must be the same for the whole job. */
final class Constant {
    private Constant() {}

    static long count(String clause, Expression expression, Position position) {
        Object value = valueOf(clause, expression, position);
        if (value instanceof Long count && count >= 0) {
            return count;
        }
        throw new QueryException(
                ErrorCode.INVALID_ARGUMENT,
                clause + " takes an integer that is not negative, but got " + value,
                position);
    }

    static LabelTest types(Clause.Components clause) {
        Object value = valueOf("The types of algo.components", clause.types(), clause.position());
        if (value == null) {
            return LabelTest.NONE;
        }
        List<?> names = value instanceof List<?> list ? list : List.of(value);
        if (!names.stream().allMatch(String.class::isInstance)) {
            throw new QueryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "algo.components takes a list of relationship types, such as ['USES'], but got "
                            + ValueText.brief(value),
                    clause.position());
        }
        return new LabelTest.Any(names.stream()
                .<LabelTest>map(name -> new LabelTest.Name((String) name))
                .toList());
    }

    static String text(String what, Expression expression, Position position) {
        if (valueOf("The " + what, expression, position) instanceof String text) {
            return text;
        }
        throw new QueryException(ErrorCode.INVALID_ARGUMENT, "The " + what + " must be given as a string", position);
    }

    static @Nullable Object valueOf(String what, Expression expression, Position position) {
        if (!Expressions.variables(expression).isEmpty() || GraphAccess.occursIn(expression)) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED, what + " must be the same for all rows, bindings and snapshots", position);
        }
        try {
            return RowExpression.compile(expression, List.of()).evaluate();
        } catch (EvaluationException e) {
            throw new QueryException(e.code(), what + ": " + e.getMessage(), position);
        }
    }
}
