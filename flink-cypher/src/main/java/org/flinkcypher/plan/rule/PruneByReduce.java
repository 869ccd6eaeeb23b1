package org.flinkcypher.plan.rule;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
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
import org.jspecify.annotations.Nullable;

/**
 * Derives a condition on each two steps of a path from a {@code reduce} that stays at its failing value once it has it.
 *
 * <pre>
 * Before: reduce(last = head(L), x IN tail(L) | CASE WHEN c(last, x) THEN x ELSE -1 END) &lt;&gt; -1
 * After:  all(i IN range(0, size(L) - 2) WHERE c(L[i], L[i + 1])) AND the same
 * </pre>
 *
 * <p>This needs {@code c(-1, x)} to hold for no {@code x}, and the comparison to rule out {@code -1}. The new condition
 * lets a pair pass on which {@code c} fails, and so raises no error of its own.
 */
final class PruneByReduce implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match)) {
            return Optional.empty();
        }
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        for (int i = 0; i < conjuncts.size(); i++) {
            Optional<Expression> pairs = implied(conjuncts.get(i), surroundings);
            if (pairs.isPresent()) {
                List<Expression> all = new ArrayList<>(conjuncts);
                // In this form the comparison means the same, and the rule does not apply to it again.
                all.set(i, new Expression.Call("coalesce", conjuncts.get(i), Expression.FALSE));
                all.add(i, pairs.get());
                return Rule.splice(clauses, index, index + 1, List.of(match.withWhere(Expressions.and(all))));
            }
        }
        return Optional.empty();
    }

    private static Optional<Expression> implied(Expression conjunct, Surroundings surroundings) {
        Reduce fold = conjunct instanceof Operate
                ? Expressions.children(conjunct).stream()
                        .filter(Reduce.class::isInstance)
                        .map(Reduce.class::cast)
                        .findFirst()
                        .orElse(null)
                : null;
        if (fold == null
                || !EarlyTests.isMovable(conjunct)
                || !(fold.step() instanceof Case choice
                        && choice.conditions().size() == 1
                        && choice.otherwise() instanceof Literal failing)) {
            return Optional.empty();
        }
        Expression test = choice.conditions().get(0);
        Expression kept = choice.results().get(0);
        Expression list = listOfPairs(fold, kept);
        if (list == null
                || Expressions.variables(kept).contains(fold.accumulator())
                || !neverHolds(
                        Expressions.mapChildren(conjunct, operand -> operand == fold ? failing : operand),
                        surroundings)) {
            return Optional.empty();
        }
        Variable index = surroundings.fresh(Type.INTEGER);
        Expression previous = new Operate(Operation.INDEX, list, new Read(index));
        Expression next =
                new Operate(Operation.INDEX, list, new Operate(Operation.ADD, new Read(index), new Literal(1L)));
        Expression item = list instanceof Comprehension mapped ? mapped.result() : new Read(fold.item());
        if (!neverHolds(
                Expressions.substitute(test, Map.of(fold.accumulator(), failing, fold.item(), item)), surroundings)) {
            return Optional.empty();
        }
        Expression ofPair = Expressions.substitute(
                test,
                Map.of(
                        fold.accumulator(),
                        Expressions.substitute(kept, Map.of(fold.item(), previous)),
                        fold.item(),
                        next));
        Expression indexes = new Expression.Call(
                "range",
                new Literal(0L),
                new Operate(Operation.SUBTRACT, new Expression.Call("size", list), new Literal(2L)));
        return Optional.of(new Quantified(
                Quantifier.ALL,
                index,
                indexes,
                Expressions.and(Expressions.conjuncts(ofPair).stream()
                        .map(EarlyTests::mayHold)
                        .toList())));
    }

    /** The list whose neighbours the fold compares: all that it runs over, or that and the item which it starts from. */
    private static @Nullable Expression listOfPairs(Reduce fold, Expression kept) {
        Expression whole =
                fold.list() instanceof Expression.Call tail && tail.function().equals("tail")
                        ? tail.arguments().get(0)
                        : fold.list() instanceof Operate slice
                                        && slice.operation() == Operation.SLICE
                                        && slice.operands()
                                                .subList(1, 3)
                                                .equals(List.of(new Literal(1L), new Literal(Long.MAX_VALUE)))
                                ? slice.operands().get(0)
                                : null;
        if (whole == null) {
            return fold.list();
        }
        List<Expression> heads = new ArrayList<>(
                List.of(new Expression.Call("head", whole), new Operate(Operation.INDEX, whole, new Literal(0L))));
        if (whole instanceof Comprehension mapped && mapped.filter().equals(Expression.TRUE)) {
            heads.add(Expressions.substitute(
                    mapped.result(),
                    Map.of(mapped.item(), new Operate(Operation.INDEX, mapped.list(), new Literal(0L)))));
        }
        return heads.stream()
                        .anyMatch(head -> Expressions.substitute(kept, Map.of(fold.item(), head))
                                .equals(fold.initial()))
                ? whole
                : null;
    }

    /** Whether some conjunct is false or null whatever the row. */
    private static boolean neverHolds(Expression condition, Surroundings surroundings) {
        return Expressions.conjuncts(Expressions.rewrite(condition, Constants::folded)).stream()
                .anyMatch(test -> test instanceof Literal
                        || (test instanceof Operate e
                                && e.operation().isComparison()
                                && (e.operands().contains(Expression.NULL) || isPastEveryInteger(e, surroundings))));
    }

    private static boolean isPastEveryInteger(Operate comparison, Surroundings surroundings) {
        List<Expression> ascending =
                comparison.operation() == Operation.LESS ? comparison.operands() : Lists.reverse(comparison.operands());
        return (comparison.operation() == Operation.LESS || comparison.operation() == Operation.GREATER)
                && ((ascending.get(0).equals(new Literal(Long.MAX_VALUE))
                                && surroundings.typeOf(ascending.get(1)).equals(Type.INTEGER))
                        || (ascending.get(1).equals(new Literal(Long.MIN_VALUE))
                                && surroundings.typeOf(ascending.get(0)).equals(Type.INTEGER)));
    }
}
