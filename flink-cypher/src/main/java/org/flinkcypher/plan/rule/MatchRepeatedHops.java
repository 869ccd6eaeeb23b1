package org.flinkcypher.plan.rule;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.RouteParts;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;
import org.jspecify.annotations.Nullable;

/**
 * Matches a quantified path as plain patterns, whose cost follows a change, and not by a search that a change repeats.
 *
 * <pre>
 * Before: MATCH (a) (()-[:USES]-&gt;()&lt;-[:USES]-())+ (b)
 * After:  MATCH (a:Account)-[:USES*]-(b:Account)
 * </pre>
 *
 * <p>That takes tables which fix the order of the hops. Otherwise a short path is written out for each number of repetitions.
 */
final class MatchRepeatedHops implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Traversal traversal
                && traversal.selection().kind() == Clause.Selection.Kind.ALL)) {
            return Optional.empty();
        }
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        int end = index + 1 + lets.size();
        RoutePatterns patterns = new RoutePatterns(traversal, clauses.subList(0, index), surroundings);
        Map<Variable, Clause.Let> parts = partsRead(patterns, lets);
        List<Clause.Let> replaced = List.copyOf(parts.values());
        Predicate<Variable> isRead =
                variable -> surroundings.reads(variable) > UnrollFixedLength.reads(variable, List.copyOf(replaced));
        if (isRead.test(traversal.counts())
                || traversal.route().legs().stream()
                        .flatMap(leg -> leg.lists().stream())
                        .anyMatch(isRead)) {
            return Optional.empty();
        }
        Map<Variable, Read> names = new HashMap<>(patterns.ends());
        parts.forEach((part, let) -> names.put(part, new Read(let.variable())));
        List<Clause.Let> others =
                lets.stream().filter(let -> !replaced.contains(let)).toList();
        Variable path = isRead.test(traversal.path()) ? traversal.path() : null;
        Function<Clause, List<Clause>> withOthers =
                clause -> Stream.concat(Stream.of(clause), others.stream()).toList();
        return merged(patterns, names, path, match -> Rule.ignoresCopiesAfter(match, others, Rule.at(clauses, end)))
                .flatMap(match -> Rule.splice(clauses, index, end, withOthers.apply(match)))
                .or(() -> path != null
                        ? Optional.empty()
                        : unrolled(patterns, names, replaced)
                                .flatMap(union -> Rule.splice(
                                        clauses, index - patterns.endsClause().size(), end, withOthers.apply(union))));
    }

    /** By the route's inner stops and single hops, the projections that read them from the path. */
    private static Map<Variable, Clause.Let> partsRead(RoutePatterns patterns, List<Clause.Let> lets) {
        Map<Variable, Clause.Let> parts = new LinkedHashMap<>();
        new RouteParts(patterns.traversal(), () -> patterns.surroundings().fresh(Type.INTEGER))
                .values()
                .forEach((part, value) -> lets.stream()
                        .filter(let -> !patterns.ends().containsKey(part)
                                && let.value().equals(Expressions.rewrite(value, Constants::folded)))
                        .findFirst()
                        .ifPresent(let -> parts.put(part, let)));
        return parts;
    }

    private static Optional<Clause.Match> merged(
            RoutePatterns patterns,
            Map<Variable, Read> names,
            @Nullable Variable path,
            Predicate<Clause.Match> ignoresCopies) {
        Clause.Traversal traversal = patterns.traversal();
        List<GeneralPath.Leg> legs = traversal.route().legs();
        if (traversal.route().repeats() == GeneralPath.Repeats.NODES) {
            return legs.stream().anyMatch(leg -> leg.hops().size() > 1) && (path == null || legs.size() == 1)
                    ? patterns.match(names, path, Pattern.Selector.ALL)
                    : Optional.empty();
        } else if (traversal.route().repeats() == GeneralPath.Repeats.ANYTHING
                || path != null
                || legs.size() != 1
                || legs.get(0).min() > 1
                || !Safety.isSafePredicate(legs.get(0).where())) {
            return Optional.empty();
        }
        // Any path between two different nodes can be cut down to an acyclic one.
        Expression endsDiffer = legs.get(0).min() == 0
                ? Expression.TRUE
                : new Operate(Operation.NOT_EQUAL, new Read(traversal.start()), new Read(traversal.end()));
        return patterns.match(names, null, Pattern.Selector.ALL)
                .filter(ignoresCopies)
                .map(match -> match.withWhere(Expressions.both(match.where(), endsDiffer)));
    }

    private static Optional<Clause> unrolled(
            RoutePatterns patterns, Map<Variable, Read> names, List<Clause.Let> replaced) {
        Surroundings surroundings = patterns.surroundings();
        List<Clause.Match> variants = UnrolledRoute.variants(patterns.traversal(), names, surroundings).stream()
                .map(patterns::withEnds)
                .toList();
        if (variants.size() < 2) {
            return variants.stream().map(Clause.class::cast).findAny();
        }
        List<Variable> own = Stream.concat(
                        patterns.ownEnds().stream(), replaced.stream().map(Clause.Let::variable))
                .toList();
        List<Clause> gone = Stream.<Clause>concat(patterns.endsClause().stream(), Stream.of(patterns.traversal()))
                .toList();
        return Optional.of(Alternatives.of(own, gone, variants, null, surroundings));
    }
}
