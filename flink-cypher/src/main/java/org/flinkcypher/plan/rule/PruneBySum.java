package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Folds;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/**
 * Limits every beginning of a path by a limit on its sum, where another condition keeps the terms from being negative.
 *
 * <pre>
 * Before: all(t IN ts WHERE t.fee &gt;= 0) AND reduce(s = 0, t IN ts | s + t.fee) &lt; 100
 * After:  the same AND allReduce(s = 0, t IN ts | s + t.fee, s &lt; 100)
 * </pre>
 */
final class PruneBySum implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match && match.isPlain())) {
            return Optional.empty();
        }
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        for (Expression test : conjuncts) {
            if (test instanceof Operate e
                    && e.operation().isInequality()
                    && !e.operation().isGreater()
                    && e.operands().get(1) instanceof Literal limit
                    && e.operands().get(0) instanceof Reduce sum
                    && sum.list() instanceof Read list
                    && neverFalls(sum, conjuncts)
                    && conjuncts.stream()
                            .noneMatch(other -> Folds.listOf(other).equals(Optional.of(list.variable())))) {
                Variable next = surroundings.fresh(Type.ANY);
                Expression sofar = Folds.allReduce(
                        sum, new Operate(e.operation(), new Read(next), limit), surroundings.fresh(Type.ANY), next);
                return Rule.splice(
                        clauses, index, index + 1, List.of(match.withWhere(Expressions.both(match.where(), sofar))));
            }
        }
        return Optional.empty();
    }

    private static boolean neverFalls(Reduce sum, List<Expression> conjuncts) {
        return isNotNegative(sum.initial())
                && sum.step() instanceof Operate step
                && step.operation() == Operation.ADD
                && step.operands().get(0).equals(new Read(sum.accumulator()))
                && step.operands().get(1) instanceof Expression.Property term
                && term.target().equals(new Read(sum.item()))
                && conjuncts.stream()
                        .anyMatch(test -> test instanceof Quantified each
                                && each.quantifier() == Quantifier.ALL
                                && each.list().equals(sum.list())
                                && Expressions.conjuncts(each.predicate()).stream()
                                        .anyMatch(bound -> bound instanceof Operate e
                                                && e.operation().isGreater()
                                                && e.operands()
                                                        .get(0)
                                                        .equals(new Expression.Property(
                                                                new Read(each.item()), term.key()))
                                                && isNotNegative(e.operands().get(1))));
    }

    private static boolean isNotNegative(Expression value) {
        return value instanceof Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() >= 0;
    }
}
