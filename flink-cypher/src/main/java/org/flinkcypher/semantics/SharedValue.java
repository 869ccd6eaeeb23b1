package org.flinkcypher.semantics;

import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;

/**
 * Lets a lowered form use one written expression several times. A small one is repeated, which leaves it in the
 * planner's sight. Any other is computed once, as {@code [v IN [value] | body][0]}: repeating it would draw a random
 * value twice, declare its variables twice, or double the query's size with each level of nesting.
 */
final class SharedValue {
    private static final int LARGEST_REPEATED = 24;

    private SharedValue() {}

    static Expression in(
            Expression value, SymbolTable symbols, ParserRuleContext place, UnaryOperator<Expression> body) {
        if (canRepeat(value)) {
            return body.apply(value);
        }
        Variable held = symbols.variable("", Types.of(value), place);
        Expression once = new Expression.Comprehension(
                held,
                new Operate(Operation.LIST, value),
                Expression.TRUE,
                symbols.below(2, place, () -> body.apply(new Expression.Read(held))));
        return new Operate(Operation.INDEX, once, new Expression.Literal(0L));
    }

    private static boolean canRepeat(Expression value) {
        int[] size = {0};
        return !Expressions.contains(
                value,
                part -> ++size[0] > LARGEST_REPEATED
                        || Aggregations.isRandom(part)
                        || part instanceof Expression.Subquery
                        || part instanceof Expression.Comprehension
                        || part instanceof Expression.Quantified
                        || part instanceof Expression.Reduce);
    }
}
