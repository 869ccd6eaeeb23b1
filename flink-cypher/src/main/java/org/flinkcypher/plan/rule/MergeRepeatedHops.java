package org.flinkcypher.plan.rule;
import org.flinkcypher.ir.Clause;
import java.util.stream.Stream;
import org.flinkcypher.ir.LabelTest;
import com.google.common.collect.Multiset;
import org.flinkcypher.ir.StepTests;
import org.flinkcypher.ir.RouteParts;
import java.util.List;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Expression.HasLabels;
import com.google.common.collect.HashMultiset;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Clauses;
import java.util.Map;
import java.util.HashMap;
import org.flinkcypher.ir.GeneralPath;
import java.util.Optional;
import java.util.ArrayList;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.ir.Type;

import org.flinkcypher.ir.Pattern;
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
        List<Clause.Let> lets = Rule.letsFrom(clauses, index + 1);
        return new Rewrite(traversal, clauses.subList(0, index), surroundings)
                .with(lets)
                .flatMap(merged -> Rule.splice(clauses, index, index + 1 + lets.size(), merged));
    }

    private record Rewrite(Clause.Traversal traversal, List<Clause> earlier, Surroundings surroundings) {
        /** The clauses for the traversal and the projections after it, which read its stops and single hops from its path. */
        Optional<List<Clause>> with(List<Clause.Let> lets) {
            GeneralPath route = traversal.route();
            Map<Variable, Read> names = new HashMap<>();
            names.put(route.stops().get(traversal.fromLeft() ? 0 : route.legs().size()), new Read(traversal.start()));
            names.put(route.stops().get(traversal.fromLeft() ? route.legs().size() : 0), new Read(traversal.end()));
            List<Clause> others = new ArrayList<>(lets);
            Multiset<Variable> replacedReads = HashMultiset.create();
            new RouteParts(traversal, () -> surroundings.fresh(Type.INTEGER)).values().forEach((own, value) -> lets.stream()
                    .filter(let -> !names.containsKey(own) && let.value().equals(Expressions.rewrite(value, Constants::folded)))
                    .findFirst()
                    .ifPresent(let -> {
                        names.put(own, new Read(let.variable()));
                        others.remove(let);
                        Expressions.addReads(let.value(), replacedReads);
                    }));
            boolean readsPath = surroundings.reads(traversal.path()) > replacedReads.count(traversal.path());
            if (surroundings.reads(traversal.counts()) > replacedReads.count(traversal.counts())
                    || (readsPath && route.legs().size() > 1)
                    || route.legs().stream().flatMap(leg -> leg.lists().stream()).anyMatch(list -> surroundings.reads(list) > 0)) {
                return Optional.empty();
            }
            return match(names, readsPath).map(match -> Stream.concat(Stream.of(match), others.stream()).toList());
        }

        private Optional<Clause> match(Map<Variable, Read> names, boolean readsPath) {
            GeneralPath route = traversal.route();
            List<Pattern> patterns = new ArrayList<>();
            List<Expression> conditions = new ArrayList<>(Expressions.conjuncts(route.where()));
            conditions.removeIf(test -> test instanceof HasLabels has && has.target() instanceof Read node && route.stops().contains(node.variable()));
            for (int number = 0; number < route.legs().size(); number++) {
                List<Variable> stops = route.stops().subList(number, number + 2);
                Alternation.Merged merged = merged(route.legs().get(number), stops, names).orElse(null);
                if (merged == null) {
                    return Optional.empty();
                }
                GeneralPath.Leg leg = merged.leg();
                Variable path = readsPath ? traversal.path() : leg.where().equals(Expression.TRUE) ? null : surroundings.fresh(Type.PATH);
                patterns.add(new Pattern(
                        path,
                        Pattern.Selector.ALL,
                        stops.stream()
                                .map(stop -> new Pattern.Node(stop, Alternation.labelsOf(stop, route.where()).and(merged.ends())))
                                .toList(),
                        List.of(leg.asHop())));
                if (path != null) {
                    conditions.addAll(StepTests.of(leg, new Expression.Call("nodes", new Read(path)), surroundings::fresh));
                }
            }
            Clause match = new Clause.Match(false, patterns, Expressions.and(conditions), traversal.position());
            return Optional.of(Clauses.substitute(List.of(match), names).get(0));
        }

        private Optional<Alternation.Merged> merged(GeneralPath.Leg leg, List<Variable> stops, Map<Variable, Read> names) {
            Optional<Alternation.Merged> merged = leg.hops().size() == 1
                    ? Optional.of(new Alternation.Merged(leg, LabelTest.NONE))
                    : Alternation.merge(leg, surroundings);
            // With no repetition any node is its own end, so the ends' test must hold of one stop anyway.
            return merged.filter(one -> StepTests.fit(one.leg())
                    && (leg.min() > 0 || stops.stream().anyMatch(stop -> passes(stop, names, one.ends()))));
        }

        private boolean passes(Variable stop, Map<Variable, Read> names, LabelTest test) {
            Stream<LabelTest> matched = earlier.stream()
                    .flatMap(clause -> clause instanceof Clause.Match match && !match.optional() ? match.patterns().stream() : Stream.empty())
                    .flatMap(pattern -> pattern.nodes().stream())
                    .filter(node -> new Read(node.variable()).equals(names.get(stop)))
                    .map(Pattern.Node::labels);
            LabelTest known = LabelTest.allOf(Stream.concat(matched, Stream.of(Alternation.labelsOf(stop, traversal.route().where()))).toList());
            return surroundings.tables().allPass(test, surroundings.tables().nodes(known));
        }
    }
}
