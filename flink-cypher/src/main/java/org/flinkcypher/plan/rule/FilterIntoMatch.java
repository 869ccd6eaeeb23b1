package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * Lets a later {@code WHERE} choose where a pattern starts, and prune its hops.
 *
 * <pre>
 * Before: MATCH pattern WHERE p WITH *, f(a) AS x WHERE q(x)
 * After:  MATCH pattern WHERE p AND q(f(a)) WITH *, f(a) AS x
 * </pre>
 *
 * <p>Not for {@code OPTIONAL MATCH} or shortest paths, where a clause's own condition means something else. A conjunct that
 * can fail moves only together with all the others, which might hide its error.
 */
final class FilterIntoMatch implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match)) {
            return Optional.empty();
        }
        Expression own = CompareFlag.compared(match.where(), surroundings);
        if (own != match.where()) {
            return Rule.splice(clauses, index, index + 1, List.of(match.withWhere(own)));
        }
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        int end = index + 1 + lets.size();
        if (!match.isPlain()
                || !(Rule.at(clauses, end) instanceof Clause.Filter filter)
                || Safety.isRandom(filter.predicate())) {
            return Optional.empty();
        }
        List<Expression> conjuncts = Expressions.conjuncts(filter.predicate());
        boolean allMove = conjuncts.stream()
                .allMatch(conjunct -> Projections.inlined(conjunct, lets).isPresent());
        List<Expression> moved = new ArrayList<>();
        List<Expression> left = new ArrayList<>();
        for (Expression conjunct : conjuncts) {
            Projections.inlined(conjunct, lets)
                    .filter(test -> allMove || Safety.isSafePredicate(test))
                    .or(() -> ofInnerNode(conjunct, match, lets, surroundings))
                    .ifPresentOrElse(moved::add, () -> left.add(conjunct));
        }
        List<Clause> replacement =
                new ArrayList<>(List.of(match.withWhere(Expressions.both(match.where(), Expressions.and(moved)))));
        replacement.addAll(lets);
        if (!left.isEmpty()) {
            replacement.add(new Clause.Filter(Expressions.and(left)));
        }
        return moved.isEmpty() && !left.isEmpty()
                ? Optional.empty()
                : Rule.splice(clauses, index, end + 1, replacement);
    }

    /** A test of a count for a node between two hops is worth counting twice, since it can keep a hub's rows from being paired. */
    private static Optional<Expression> ofInnerNode(
            Expression test, Clause.Match match, List<Clause.Let> lets, Surroundings surroundings) {
        return lets.stream()
                .filter(let -> Expressions.isCount(let.value())
                        && Expressions.variables(test).equals(Set.of(let.variable()))
                        && EarlyTests.isMovable(test))
                .map(let -> Expressions.substitute(test, Map.of(let.variable(), let.value())))
                .filter(inlined -> Safety.isSafePredicate(inlined)
                        && match.patterns().stream()
                                .flatMap(pattern -> pattern.nodes().stream()
                                        .limit(pattern.hops().size())
                                        .skip(1))
                                .anyMatch(node -> surroundings.readsOnly(inlined, node.variable())))
                .findAny();
    }
}
