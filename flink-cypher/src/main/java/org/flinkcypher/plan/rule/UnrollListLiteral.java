package org.flinkcypher.plan.rule;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;
import java.util.stream.LongStream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.plan.logical.EarlyTests;

/**
 * Takes apart a list of relationships that is written out, as {@link UnrollFixedLength} leaves it.
 *
 * <pre>
 * Before: [r, s][1].at    size([r, s])    all(t IN [r, s] WHERE t.x &gt; 0)
 * After:  s.at            2               r.x &gt; 0 AND s.x &gt; 0
 * </pre>
 *
 * <p>A quantifier over a few indexes of such a list is unrolled too.
 */
final class UnrollListLiteral implements ExpressionRule {
    private static final int MOST_ITEMS = 16;
    private static final int LARGEST_PREDICATE = 200;

    @Override
    public Expression apply(Expression expression, Surroundings surroundings) {
        if (expression instanceof Quantified each) {
            return unrolled(each);
        }
        List<Expression> operands = expression instanceof Operate || expression instanceof Expression.Call
                ? Expressions.children(expression)
                : List.of();
        if (operands.isEmpty() || !isWrittenOut(operands.get(0))) {
            return expression;
        }
        List<Expression> items = Expressions.children(operands.get(0));
        if (expression instanceof Operate e
                && e.operation() == Operation.INDEX
                && operands.get(1) instanceof Literal literal
                && literal.value() instanceof Long index
                && index >= -items.size()
                && index < items.size()) {
            return items.get(Math.floorMod(index, items.size()));
        }
        if (expression instanceof Operate e
                && e.operation() == Operation.SLICE
                && operands.get(1) instanceof Literal from
                && from.value() instanceof Long first
                && operands.get(2) instanceof Literal to
                && to.value() instanceof Long end) {
            return slice(items, first, end);
        }
        return switch (expression instanceof Expression.Call call ? call.function() : "") {
            case "size" -> new Literal((long) items.size());
            case "tail" -> slice(items, 1, items.size());
            case "head" -> items.get(0);
            case "last" -> items.get(items.size() - 1);
            default -> expression;
        };
    }

    private static Expression slice(List<Expression> items, long first, long end) {
        LongToIntFunction place =
                index -> (int) Longs.constrainToRange(index < 0 ? index + items.size() : index, 0, items.size());
        int from = place.applyAsInt(first);
        return new Operate(Operation.LIST, items.subList(from, Math.max(from, place.applyAsInt(end))));
    }

    private static Expression unrolled(Quantified each) {
        List<Expression> items = isWrittenOut(each.list())
                ? Expressions.children(each.list())
                : Expressions.contains(each.predicate(), UnrollListLiteral::isWrittenOut)
                        ? indexes(each.list())
                        : List.of();
        if (items.isEmpty()
                || items.size() > MOST_ITEMS
                || each.quantifier() == Quantifier.SINGLE
                || !EarlyTests.isMovable(each.predicate())
                || Expressions.size(each.predicate()) > LARGEST_PREDICATE) {
            return each;
        }
        List<Expression> tests = new ArrayList<>();
        for (Expression item : items) {
            Expression test = Expressions.substitute(each.predicate(), Map.of(each.item(), item));
            tests.add(
                    each.quantifier() == Quantifier.NONE
                            ? new Operate(Operation.NOT, test)
                            : EarlyTests.asBoolean(test));
        }
        return each.quantifier() == Quantifier.ANY && tests.size() > 1
                ? new Operate(Operation.OR, tests)
                : Expressions.and(tests);
    }

    private static List<Expression> indexes(Expression list) {
        return list instanceof Expression.Call range
                        && range.function().equals("range")
                        && range.arguments().size() == 2
                        && range.arguments().get(0) instanceof Literal from
                        && from.value() instanceof Long first
                        && range.arguments().get(1) instanceof Literal to
                        && to.value() instanceof Long last
                ? LongStream.rangeClosed(first, last)
                        .limit(MOST_ITEMS + 1)
                        .<Expression>mapToObj(Literal::new)
                        .toList()
                : List.of();
    }

    private static boolean isWrittenOut(Expression list) {
        return list instanceof Operate e
                && e.operation() == Operation.LIST
                && !e.operands().isEmpty()
                && e.operands().stream()
                        .allMatch(item -> item instanceof Read read
                                && read.variable().type().isEntity());
    }
}
