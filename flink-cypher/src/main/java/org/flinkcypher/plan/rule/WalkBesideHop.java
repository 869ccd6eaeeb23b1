package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Tables;

/**
 * Frees a variable length from sharing no relationship with the hop next to it, where only its ends matter. Any walk can be cut down to
 * one that leaves its last node and enters its first by no step, so only the step at its other end could be that relationship.
 *
 * <pre>
 * Before: MATCH (a)-[*]-&gt;(b)-[t]-&gt;(c) RETURN DISTINCT c
 * After:  MATCH (a)-[r]-&gt;(x), (b)-[t]-&gt;(c) MATCH (x)-[*0..]-&gt;(b) RETURN DISTINCT c
 * </pre>
 *
 * <p>A hop of two or more steps is such a pair by itself.
 */
final class WalkBesideHop implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        if (!(clauses.get(index) instanceof Clause.Match match
                && match.isPlain()
                && match.hints().isEmpty()
                && Rule.ignoresCopiesAfter(match, lets, Rule.at(clauses, index + 1 + lets.size())))) {
            return Optional.empty();
        }
        return match.patterns().stream()
                .filter(pattern -> Optional.ofNullable(pattern.path())
                                .map(surroundings::reads)
                                .orElse(0)
                        == 0)
                .flatMap(pattern -> IntStream.range(0, pattern.hops().size())
                        .mapToObj(place -> new Walk(match, pattern, place, surroundings)))
                .filter(Walk::canBeFreed)
                .findFirst()
                .flatMap(walk -> Rule.splice(clauses, index, index + 1, List.of(walk.freed())));
    }

    private record Walk(Clause.Match match, Pattern pattern, int place, Surroundings surroundings) {
        Pattern.Hop hop() {
            return pattern.hops().get(place);
        }

        boolean canBeFreed() {
            Pattern.Length length = hop().length();
            if (length == null
                    || length.max() <= Math.max(length.min(), 2)
                    || hop().direction() == Pattern.Direction.BOTH
                    || !surroundings.isBoundOnce(hop().variable())
                    || surroundings.reads(hop().variable()) != 1 + stepTests().size()) {
                return false;
            }
            List<Pattern.Hop> rivals = rivals();
            return length.min() == 2
                    ? rivals.isEmpty()
                    : length.min() < 2 && rivals.size() == 1 && (continuesAt(place - 1) || continuesAt(place + 1));
        }

        /** The other hops that could take one of its relationships. */
        private List<Pattern.Hop> rivals() {
            return match.patterns().stream()
                    .filter(other -> other.scope() == pattern.scope())
                    .flatMap(other -> other.hops().stream())
                    .filter(other ->
                            !other.equals(hop()) && Tables.isSatisfiable(LabelTest.both(other.types(), hop().types())))
                    .toList();
        }

        private boolean continuesAt(int other) {
            Pattern.Hop next =
                    other >= 0 && other < pattern.hops().size() ? pattern.hops().get(other) : null;
            return next != null
                    && rivals().contains(next)
                    && next.length() == null
                    && next.direction() == hop().direction();
        }

        private List<Quantified> stepTests() {
            return Expressions.conjuncts(match.where()).stream()
                    .flatMap(test -> test instanceof Quantified each
                                    && each.list().equals(new Read(hop().variable()))
                                    && (each.quantifier() == Quantifier.ALL || each.quantifier() == Quantifier.NONE)
                                    && Safety.isSafePredicate(each.predicate())
                            ? Stream.of(each)
                            : Stream.empty())
                    .toList();
        }

        Clause.Match freed() {
            Pattern.Length length = Objects.requireNonNull(hop().length());
            int min = length.min();
            List<Pattern> patterns = new ArrayList<>(match.patterns());
            patterns.remove(pattern);
            patterns.add(part(0, place));
            patterns.add(part(place + 1, pattern.hops().size()));
            List<Expression> conditions = new ArrayList<>(Expressions.conjuncts(match.where()));
            List<Pattern.Node> ends = new ArrayList<>(pattern.nodes().subList(place, place + 2));
            for (int end : min == 2
                    ? List.of(0, 1)
                    : min == 0 ? List.<Integer>of() : List.of(continuesAt(place + 1) ? 0 : 1)) {
                Pattern.Node inner = new Pattern.Node(surroundings.fresh(Type.NODE), LabelTest.NONE);
                Variable step = surroundings.fresh(Type.RELATIONSHIP);
                Pattern.Node outer = ends.set(end, inner);
                patterns.add(new Pattern(
                        null,
                        Pattern.Selector.ALL,
                        end == 0 ? List.of(outer, inner) : List.of(inner, outer),
                        List.of(new Pattern.Hop(step, hop().types(), hop().direction(), null)),
                        pattern.scope()));
                for (Quantified each : stepTests()) {
                    Expression test = Expressions.substitute(each.predicate(), Map.of(each.item(), new Read(step)));
                    conditions.add(each.quantifier() == Quantifier.ALL ? test : new Operate(Operation.NOT, test));
                }
            }
            Pattern walk = new Pattern(
                    null,
                    Pattern.Selector.ALL,
                    List.copyOf(ends),
                    List.of(new Pattern.Hop(
                            hop().variable(),
                            hop().types(),
                            hop().direction(),
                            new Pattern.Length(
                                    0, length.max() == Pattern.Length.UNBOUNDED ? length.max() : length.max() - min))));
            return new Clause.Match(false, patterns, Expressions.and(conditions), match.position())
                    .and(new Clause.Match(false, List.of(walk), Expression.TRUE, match.position()));
        }

        /** The pattern from one of its nodes to another. */
        private Pattern part(int from, int to) {
            return new Pattern(
                    null,
                    Pattern.Selector.ALL,
                    List.copyOf(pattern.nodes().subList(from, to + 1)),
                    List.copyOf(pattern.hops().subList(from, to)),
                    pattern.scope());
        }
    }
}
