package org.flinkcypher.plan.rule;

import static org.flinkcypher.plan.rule.EndsOfPath.equates;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;

/**
 * Drops the test that a path repeats no node, where only its ends matter. Any path between two different nodes can be cut down to such a one.
 *
 * <pre>
 * Before: MATCH p = (a)-[*]-&gt;(b) WHERE all(n IN nodes(p) WHERE single(m IN nodes(p) WHERE m = n)) RETURN DISTINCT b
 * After:  MATCH p = (a)-[*]-&gt;(b) WHERE a &lt;&gt; b RETURN DISTINCT b
 * </pre>
 */
final class EndsOfSimplePaths implements Rule {
    private static final Set<String> TO_SET = Set.of("apoc.coll.toset", "apoc.convert.toset", "coll.distinct");

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        return EndsOfPath.at(clauses, index, surroundings)
                .flatMap(walk -> walk.steps().others().stream()
                        .filter(test -> repeatsNoNode(test, walk.nodes()) && walk.isOnlyOtherReader(test, surroundings))
                        .findAny()
                        .flatMap(test -> walk.replacing(
                                test,
                                walk.leastLength() == 0
                                        ? Expression.TRUE
                                        : new Operate(Operation.NOT_EQUAL, List.copyOf(walk.ends())))));
    }

    private static boolean repeatsNoNode(Expression test, Expression nodes) {
        Expression count = new Expression.Call("size", nodes);
        Expression duplicates = new Expression.Call("apoc.coll.duplicates", nodes);
        if (test instanceof Quantified each) {
            return each.quantifier() == Quantifier.ALL
                    && each.list().equals(nodes)
                    && each.predicate() instanceof Quantified once
                    && once.quantifier() == Quantifier.SINGLE
                    && once.list().equals(nodes)
                    && equates(once.predicate(), new Read(each.item()), new Read(once.item()));
        }
        return test.equals(new Operate(Operation.NOT, new Expression.Call("apoc.coll.containsduplicates", nodes)))
                || equates(test, duplicates, new Literal(List.of()))
                || equates(test, new Expression.Call("size", duplicates), new Literal(0L))
                || TO_SET.stream()
                        .anyMatch(name ->
                                equates(test, count, new Expression.Call("size", new Expression.Call(name, nodes))));
    }
}
