package org.flinkcypher.ir;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;

/** {@code allReduce}, as a {@code reduce} over a pair: the accumulator, and whether it has passed the test so far. */
public final class Folds {
    private Folds() {}

    /** @param pair the variable for the pair, and {@code next} that for the accumulator which the test reads */
    public static Expression allReduce(Reduce fold, Expression test, Variable pair, Variable next) {
        Expression passed = entry(new Read(pair), 1);
        Expression stepped = new Comprehension(
                next,
                new Operate(Operation.LIST, fold.step()),
                Expression.TRUE,
                new Operate(Operation.LIST, new Read(next), new Operate(Operation.AND, passed, test)));
        Expression fromLast = new Comprehension(
                fold.accumulator(),
                new Operate(Operation.LIST, entry(new Read(pair), 0)),
                Expression.TRUE,
                entry(stepped, 0));
        Expression step =
                new Case(List.of(new Operate(Operation.NOT, passed)), List.of(new Read(pair)), entry(fromLast, 0));
        return new Operate(
                Operation.ALL_REDUCE,
                new Reduce(
                        pair,
                        new Operate(Operation.LIST, fold.initial(), Expression.TRUE),
                        fold.item(),
                        fold.list(),
                        step));
    }

    /** The {@code reduce} behind a condition that is an {@code allReduce}. */
    public static Optional<Reduce> of(Expression condition) {
        return condition instanceof Operate e
                        && e.operation() == Operation.ALL_REDUCE
                        && e.operands().get(0) instanceof Reduce fold
                ? Optional.of(fold)
                : Optional.empty();
    }

    /** The variable that such a condition runs over, if it reads it nowhere else. It then holds of a list only if it does of each beginning. */
    public static Optional<Variable> listOf(Expression condition) {
        return of(condition)
                .map(fold -> fold.list() instanceof Read list
                                && !Expressions.variables(new Operate(Operation.LIST, fold.initial(), fold.step()))
                                        .contains(list.variable())
                        ? list.variable()
                        : null);
    }

    private static Expression entry(Expression list, long index) {
        return new Operate(Operation.INDEX, list, new Literal(index));
    }
}
