package org.flinkcypher.plan.rule;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/**
 * Makes one node of two that must be equal, so that a path which returns to its start is planned as a cycle.
 *
 * <pre>
 * Before: MATCH (a)--&gt;(b)--&gt;(c)--&gt;(d) WHERE a = d
 * After:  MATCH (a)--&gt;(b)--&gt;(c)--&gt;(a) WITH *, a AS d
 * </pre>
 */
final class EquateNodes implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match
                && match.isPlain()
                && match.hints().isEmpty())) {
            return Optional.empty();
        }
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        for (Expression conjunct : conjuncts) {
            List<Variable> nodes = equated(conjunct, match);
            for (Variable dropped : Lists.reverse(nodes)) {
                if (surroundings.isBoundOnce(dropped)) {
                    Read kept = new Read(nodes.get(1 - nodes.indexOf(dropped)));
                    Clause.Match rest = match.withWhere(Expressions.and(conjuncts.stream()
                            .filter(other -> !other.equals(conjunct))
                            .toList()));
                    Clause one = Clauses.substitute(List.of(rest), Map.of(dropped, kept))
                            .get(0);
                    return Rule.splice(clauses, index, index + 1, List.of(one, new Clause.Let(dropped, kept)));
                }
            }
        }
        return Optional.empty();
    }

    /** The two nodes of the pattern that a test equates, or none. */
    private static List<Variable> equated(Expression test, Clause.Match match) {
        List<Variable> read = List.copyOf(Expressions.variables(test));
        boolean equates = test instanceof Operate e
                && e.operation() == Operation.EQUAL
                && e.operands().stream().allMatch(Read.class::isInstance)
                && read.size() == 2
                && read.stream()
                        .allMatch(node -> node.type().equals(Type.NODE)
                                && match.variables().contains(node));
        return equates ? read : List.of();
    }
}
