package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.plan.logical.Safety;

/**
 * Makes a test that exempts a path's ends by name of the nodes between them, where only the ends matter. A path that passes an end on its way
 * can be cut down to one that does not.
 *
 * <pre>
 * Before: MATCH p = (a)-[*]-&gt;(b) WHERE all(n IN nodes(p) WHERE n = b OR f(n)) RETURN DISTINCT b
 * After:  MATCH p = (a)-[*]-&gt;(b) WHERE all(n IN nodes(p)[1..-1] WHERE f(n)) AND (a = b OR f(a)) RETURN DISTINCT b
 * </pre>
 */
final class ExemptEnds implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        return EndsOfPath.at(clauses, index, surroundings)
                .flatMap(walk -> walk.steps().others().stream()
                        .filter(test -> walk.isOnlyOtherReader(test, surroundings))
                        .flatMap(test ->
                                ofInnerNodes(test, walk).flatMap(simpler -> walk.replacing(test, simpler)).stream())
                        .findAny());
    }

    private static Optional<Expression> ofInnerNodes(Expression test, EndsOfPath walk) {
        if (!(test instanceof Quantified each
                && each.quantifier() == Quantifier.ALL
                && each.list().equals(walk.nodes())
                && each.predicate() instanceof Operate any
                && any.operation() == Operation.OR
                && Safety.isSafePredicate(any))) {
            return Optional.empty();
        }
        List<Expression> sides = new ArrayList<>(Expressions.disjuncts(any));
        List<Expression> conditions = new ArrayList<>();
        for (Read end : walk.ends()) {
            if (!sides.removeIf(side -> EndsOfPath.equates(side, new Read(each.item()), end))) {
                conditions.add(Expressions.substitute(any, Map.of(each.item(), end)));
            }
        }
        if (sides.isEmpty() || conditions.size() == walk.ends().size()) {
            return Optional.empty();
        }
        conditions.add(new Quantified(
                Quantifier.ALL,
                each.item(),
                new Operate(Operation.SLICE, each.list(), new Literal(1L), new Literal(-1L)),
                sides.size() == 1 ? sides.get(0) : new Operate(Operation.OR, List.copyOf(sides))));
        return Optional.of(Expressions.and(conditions));
    }
}
