package org.flinkcypher.plan.match;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Hint;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Target;

/**
 * Finds a cheap plan for a pattern by dynamic programming: for each set of its hops and nodes, smaller ones first, the
 * cheapest way to make it of two others, by a path, or by a generic join. Of each size only the cheapest sets are kept.
 */
final class JoinSearch {
    /** Up to so many relations, any two parts are tried together. Beyond, a plan grows by one relation at a time. */
    private static final int MOST_FOR_BUSHY_PLANS = 14;
    /** About how many sets are kept in all. */
    private static final int SETS = 240;

    private static final int MOST_NEIGHBOURS = 8;

    /** Each hint that cannot be followed costs a search. */
    private static final int MOST_HINTS = 8;

    private final Matching matching;
    private final HintedOrder order;
    private final Joins joins;
    private final GenericJoins genericJoins;
    private final int size;
    /** By the number of relations that they cover. */
    private final List<Map<Set<Variable>, Costed>> best = new ArrayList<>();

    private final List<List<Part>> kept = new ArrayList<>();
    private final List<Part> singles = new ArrayList<>();

    private final IdentityHashMap<Part, List<Part>> forms = new IdentityHashMap<>();

    private record Costed(Part part, double cost) {}

    private JoinSearch(Matching matching, HintedOrder order) {
        this.order = order;
        this.matching = matching;
        joins = new Joins(matching);
        genericJoins = new GenericJoins(matching, joins);
        size = matching.relations().size();
        IntStream.rangeClosed(0, size).forEach(unused -> best.add(new LinkedHashMap<>()));
    }

    static Part cheapest(Matching matching) {
        return matching.relations().isEmpty()
                ? matching.filtered(matching.earlierRows())
                : new JoinSearch(matching, new HintedOrder(matching, List.of()))
                        .search()
                        .orElseThrow();
    }

    /** The cheapest plan that follows the hints. While none does, the last hint is left out, and without any the result is empty. */
    static Optional<Part> following(List<Hint> hints, Matching matching) {
        return IntStream.iterate(Math.min(hints.size(), MOST_HINTS), count -> count > 0, count -> count - 1)
                .mapToObj(count -> new HintedOrder(matching, hints.subList(0, count)))
                .filter(order -> !order.isFree())
                .flatMap(order -> new JoinSearch(matching, order).search().stream())
                .findFirst();
    }

    private Optional<Part> search() {
        addSingles();
        if (order.isFree()) {
            genericJoins.standalone().forEach(this::offer);
        }
        kept.add(List.of());
        for (int covered = 1; covered < size; covered++) {
            int most = size > MOST_FOR_BUSHY_PLANS ? Math.max(1, SETS / 4 / size) : SETS / size;
            kept.add(best.get(covered).values().stream()
                    .sorted(Comparator.comparingDouble(Costed::cost))
                    .limit(most)
                    .map(Costed::part)
                    .toList());
            kept.get(covered).forEach(this::extend);
            for (int smaller = 2;
                    size <= MOST_FOR_BUSHY_PLANS && smaller <= covered && smaller + covered <= size;
                    smaller++) {
                for (Part one : kept.get(covered)) {
                    for (Part other : kept.get(smaller)) {
                        join(one, other);
                        if (smaller < covered) {
                            join(other, one);
                        }
                    }
                }
            }
        }
        return best.get(size).values().stream().map(Costed::part).findFirst();
    }

    private void addSingles() {
        Target target = matching.target();
        if (!matching.input().isUnit()) {
            singles.add(matching.earlierRows());
        }
        matching.graph().nodes().stream()
                .filter(matching.relations()::contains)
                .map(matching::nodes)
                .forEach(singles::add);
        matching.graph().hops().stream()
                .filter(Hop::isSingle)
                .map(matching::edges)
                .forEach(singles::add);
        singles.forEach(single -> offer(matching.filtered(single)));
        Part unit = new Part(Set.of(), Rows.unit(matching.catalog()), matching.conditions(), false);
        for (Variable node : matching.graph().nodes()) {
            Part nodes = matching.nodes(node);
            Seek.all(matching, unit, nodes).forEach(seek -> offer(matching.filtered(seek.join(matching, unit, nodes))));
            if (nodes.covered().isEmpty() && !matching.input().has(node)) {
                // A node that needs no lookup can still be where a plan starts.
                matching.graph()
                        .hopsAt(node)
                        .filter(hop -> !hop.isSingle() || target.resident())
                        .forEach(hop -> follow(nodes, hop));
            }
        }
    }

    /** Offers what a part becomes by one more relation, or by a generic join. */
    private void extend(Part part) {
        List<Part> others = singles.stream()
                .filter(single -> Collections.disjoint(single.covered(), part.covered()))
                .toList();
        int offered = 0;
        for (Part single : others) {
            if (offered < MOST_NEIGHBOURS || size <= MOST_FOR_BUSHY_PLANS) {
                offered += joinSingle(part, single) ? 1 : 0;
            }
        }
        for (Hop hop : matching.graph().hops()) {
            if (!part.covers(hop.variable())
                    && hop.ends().stream().anyMatch(part::has)
                    && (!hop.isSingle() || matching.target().resident())) {
                follow(part, hop);
                offered++;
            }
        }
        if (!order.hasJoins()) {
            genericJoins.from(part).forEach(this::offer);
        }
        if (offered == 0) {
            Part next = others.stream()
                    .map(this::cheapestOf)
                    .min(Comparator.comparingDouble(Part::size))
                    .orElseThrow();
            offer(joins.product(next, part));
            offer(joins.product(part, next));
        }
    }

    private boolean joinSingle(Part part, Part single) {
        if (size > MOST_FOR_BUSHY_PLANS
                && joins.keys(part, single).isEmpty()
                && part.pending().stream()
                        .noneMatch(condition -> condition.variables().size() > 1
                                && !Collections.disjoint(condition.variables(), single.covered()))) {
            return false;
        }
        Part filtered = cheapestOf(single);
        boolean joined = join(part, filtered);
        if (matching.target().hasIndexes() && single.isBare() && !filtered.isBare()) {
            joined |= join(part, matching.merged(single));
        }
        if (part.covered().size() > 1 || !joined) {
            joined |= join(filtered, part);
        }
        return joined;
    }

    private void follow(Part part, Hop hop) {
        if (!hop.isSingle()) {
            hop.ends().stream()
                    .filter(part::has)
                    .flatMap(near -> new VariableLength(matching, part, hop, near).ways())
                    .forEach(this::offer);
        } else if (part.covered().isEmpty()) {
            Part edges = matching.edges(hop);
            List<Variable> start = joins.keys(part, edges);
            List<Variable> read = matching.likelyRead(edges);
            // Where nothing else is read of the hop, it is a degree.
            boolean isDegree = matching.target().fast() && start.containsAll(read);
            if (isDegree) {
                join(
                        part,
                        edges.with(edges.rows().with(edges.rows().plan().merge(new Node.Merge(start.get(0), start)))));
            } else if (read.contains(start.get(0)) && hop.directionFrom(start.get(0)) != Pattern.Direction.IN) {
                // Otherwise this order is no better than the table's own.
                join(part, matching.merged(edges));
            }
        } else if (order.allows(Sets.union(part.covered(), Set.of(hop.variable())))) {
            joins.withFarEnd(part, hop).ifPresent(this::offer);
        }
    }

    private Part cheapestOf(Part single) {
        return Objects.requireNonNull(best.get(1).get(single.covered())).part();
    }

    private boolean join(Part left, Part right) {
        List<Part> ways = Collections.disjoint(left.covered(), right.covered()) ? joins.all(left, right) : List.of();
        if (order.allows(left, right) && !ways.isEmpty()) {
            ways.forEach(this::offer);
            for (Part one : forms(left, right)) {
                for (Part other : forms(right, left)) {
                    if (!one.equals(left) || !other.equals(right)) {
                        joins.all(one, other).forEach(this::offer);
                    }
                }
            }
        }
        return !ways.isEmpty();
    }

    /** A part, and the same with its limit or its aggregates taken early where that leaves fewer rows to meet those of another. */
    private List<Part> forms(Part part, Part other) {
        if (matching.demand().ranking() != null) {
            return forms.computeIfAbsent(
                    part,
                    unused -> Stream.concat(Stream.of(part), LeadingRows.of(matching, part).stream())
                            .toList());
        } else if (matching.graph().nodes().containsAll(other.covered())) {
            return List.of(part);
        }
        List<Part> whole = forms.computeIfAbsent(
                part,
                unused -> Stream.concat(Stream.of(part), matching.aggregatedEarly(part).stream())
                        .toList());
        // Over a resident graph it costs less to aggregate a hop only at the nodes that the other part has.
        return whole.size() > 1
                        && matching.target().resident()
                        && part.isBare()
                        && !other.isBare()
                        && joins.keys(other, part).size() == 1
                ? Stream.concat(whole.stream(), matching.aggregatedEarly(joins.atNodesOf(other, part)).stream())
                        .toList()
                : whole;
    }

    private void offer(Part made) {
        if (!order.allows(made.covered())) {
            return;
        }
        Part part = matching.merged(made);
        // Its rows will at least be read, which counts against a part that is cheap only because it has put work off.
        Costed offered = new Costed(
                part,
                matching.cost(part) * genericJoins.risk(part) * LeadingRows.risk(matching, part)
                        + (part.covered().size() < size ? 2 * part.size() : 0));
        best.get(part.covered().size())
                .merge(part.covered(), offered, (one, other) -> other.cost() < one.cost() ? other : one);
    }
}
