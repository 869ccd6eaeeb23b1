package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * Makes one pattern of consecutive clauses, so that the search by cost sees all their hops. Each keeps its own rule that no
 * relationship is used twice.
 *
 * <pre>
 * Before: MATCH first WHERE p WITH *, f(a) AS x MATCH second WHERE q(x)
 * After:  MATCH first, second WHERE p AND q(f(a)) WITH *, f(a) AS x
 * </pre>
 */
final class MergeMatches implements Rule {
    /** Beyond this the search has little room to try other orders. */
    private static final int MOST_PATTERN_ELEMENTS = 32;

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match first)) {
            return Optional.empty();
        }
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        int end = index + 1 + lets.size();
        if (!(Rule.at(clauses, end) instanceof Clause.Match second && canMerge(first, lets, second))) {
            return Optional.empty();
        }
        return Projections.inlined(second.where(), lets)
                .flatMap(where -> Rule.splice(
                        clauses,
                        index,
                        end + 1,
                        Stream.concat(Stream.of(first.and(second.withWhere(where))), lets.stream())
                                .toList()));
    }

    private static boolean canMerge(Clause.Match first, List<Clause.Let> lets, Clause.Match second) {
        Clause.Match both = first.and(second);
        // A value that is matched as a node may be none, which is an error only for the rows of the first clause.
        boolean matchesValue = second.patterns().stream()
                .flatMap(pattern -> pattern.nodes().stream())
                .anyMatch(node -> !node.variable().type().equals(Type.NODE));
        boolean matchesAgain = second.hops().stream()
                .anyMatch(hop -> first.variables().contains(hop.variable())
                        || hop.variable().type().equals(Type.ANY));
        long elements = both.hops().stream()
                        .mapToLong(hop -> hop.length() == null || hop.length().max() == Pattern.Length.UNBOUNDED
                                ? 2
                                : 2L * hop.length().max())
                        .sum()
                + both.patterns().size();
        return first.isPlain()
                && second.isPlain()
                && !matchesValue
                && !matchesAgain
                && elements <= MOST_PATTERN_ELEMENTS
                && !Safety.isRandom(first.where())
                && !Safety.isRandom(second.where())
                && lets.stream()
                        .allMatch(let -> EarlyTests.isMovable(let.value())
                                && !second.variables().contains(let.variable()));
    }
}
