package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.semantics.Types;

/**
 * Says a test of all a path's steps with a quantifier, which can then prune them one by one.
 *
 * <pre>
 * Before: NOT any(t IN ts WHERE p)    size([t IN ts WHERE p]) = 0                reduce(ok = true, t IN ts | ok AND p)
 * After:  none(t IN ts WHERE p)       none(t IN ts WHERE coalesce(p, false))     all(t IN ts WHERE p)
 * </pre>
 *
 * <p>{@code x IN nodes(p)} becomes {@code any} too.
 */
final class QuantifyOverPath implements ExpressionRule {
    @Override
    public Expression apply(Expression expression, Surroundings surroundings) {
        if (expression instanceof Reduce fold) {
            return conjoined(fold);
        }
        if (!(expression instanceof Operate e)) {
            return expression;
        }
        if (e.operation() == Operation.NOT
                && e.operands().get(0) instanceof Quantified some
                && some.quantifier() == Quantifier.ANY) {
            return new Quantified(Quantifier.NONE, some.item(), some.list(), some.predicate());
        }
        return switch (e.operation()) {
            case EQUAL -> counted(e);
            case IN -> searched(e, surroundings);
            default -> expression;
        };
    }

    private static Expression searched(Operate in, Surroundings surroundings) {
        Expression value = in.operands().get(0);
        Expression list = in.operands().get(1);
        Expression elements = list instanceof Comprehension mapped ? mapped.list() : list;
        boolean isOfOnePath = Expressions.contains(
                elements,
                part -> part instanceof Expression.Call call
                        && Set.of("nodes", "relationships").contains(call.function()));
        if (!isOfOnePath
                || Types.of(list).kind() != Type.Kind.LIST
                || !Safety.isSafe(value)
                || !EarlyTests.isMovable(in)) {
            return in;
        }
        Variable item = surroundings.fresh(Types.of(list).item());
        return new Quantified(Quantifier.ANY, item, list, new Operate(Operation.EQUAL, new Read(item), value));
    }

    private static Expression conjoined(Reduce fold) {
        List<Expression> tests = new ArrayList<>(Expressions.conjuncts(fold.step()));
        boolean conjoins = fold.initial().equals(Expression.TRUE)
                && tests.remove(new Read(fold.accumulator()))
                && !tests.isEmpty()
                && tests.stream()
                        .allMatch(test -> Safety.isBoolean(test)
                                && EarlyTests.isMovable(test)
                                && !Expressions.variables(test).contains(fold.accumulator()));
        return conjoins ? new Quantified(Quantifier.ALL, fold.item(), fold.list(), Expressions.and(tests)) : fold;
    }

    private static Expression counted(Operate equality) {
        if (!(equality.operands().get(0) instanceof Expression.Call size
                && size.function().equals("size")
                && size.arguments().get(0) instanceof Comprehension kept
                && isOfPath(kept.list())
                && Safety.isSafe(kept.result())
                && Safety.isBoolean(kept.filter())
                && EarlyTests.isMovable(kept))) {
            return equality;
        }
        Expression count = equality.operands().get(1);
        boolean isZero = count.equals(new Literal(0L));
        return isZero || count.equals(new Expression.Call("size", kept.list()))
                ? new Quantified(
                        isZero ? Quantifier.NONE : Quantifier.ALL,
                        kept.item(),
                        kept.list(),
                        new Expression.Call("coalesce", kept.filter(), Expression.FALSE))
                : equality;
    }

    private static boolean isOfPath(Expression list) {
        return Types.of(list).equals(Type.listOf(Type.RELATIONSHIP))
                || (list instanceof Expression.Call call && call.function().equals("nodes"));
    }
}
