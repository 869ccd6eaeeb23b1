package org.flinkcypher.plan.rule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.RouteParts;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/**
 * Matches several hops that repeat as one of variable length, where the graph's tables let paths take them in no other order.
 *
 * <pre>
 * Before: MATCH (a) (()-[:USES]-&gt;()&lt;-[:USES]-()){1,3} (b)
 * After:  MATCH (a:Account)-[:USES*1..6]-(b:Account)
 * </pre>
 */
final class MergeRepeatedHops implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Traversal traversal
                && traversal.selection().kind() == Clause.Selection.Kind.ALL
                && traversal.route().repeats() == GeneralPath.Repeats.NODES
                && traversal.route().legs().stream().anyMatch(leg -> leg.hops().size() > 1))) {
            return Optional.empty();
        }
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        return replacing(new RoutePatterns(traversal, clauses.subList(0, index), surroundings), lets, surroundings)
                .flatMap(merged -> Rule.splice(clauses, index, index + 1 + lets.size(), merged));
    }

    /** The clauses for a traversal and the projections after it, which read its stops and single hops from its path. */
    private static Optional<List<Clause>> replacing(
            RoutePatterns patterns, List<Clause.Let> lets, Surroundings surroundings) {
        Clause.Traversal traversal = patterns.traversal();
        GeneralPath route = traversal.route();
        Map<Variable, Read> names = new HashMap<>(patterns.ends());
        List<Clause> others = new ArrayList<>(lets);
        Multiset<Variable> replacedReads = HashMultiset.create();
        new RouteParts(traversal, () -> surroundings.fresh(Type.INTEGER))
                .values()
                .forEach((own, value) -> lets.stream()
                        .filter(let -> !names.containsKey(own)
                                && let.value().equals(Expressions.rewrite(value, Constants::folded)))
                        .findFirst()
                        .ifPresent(let -> {
                            names.put(own, new Read(let.variable()));
                            others.remove(let);
                            Expressions.addReads(let.value(), replacedReads);
                        }));
        boolean readsPath = surroundings.reads(traversal.path()) > replacedReads.count(traversal.path());
        if (surroundings.reads(traversal.counts()) > replacedReads.count(traversal.counts())
                || (readsPath && route.legs().size() > 1)
                || route.legs().stream()
                        .flatMap(leg -> leg.lists().stream())
                        .anyMatch(list -> surroundings.reads(list) > 0)) {
            return Optional.empty();
        }
        return patterns.match(names, readsPath ? traversal.path() : null, Pattern.Selector.ALL)
                .map(match -> Stream.concat(Stream.of(match), others.stream()).toList());
    }
}
