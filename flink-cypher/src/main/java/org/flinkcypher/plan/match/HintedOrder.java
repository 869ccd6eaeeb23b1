package org.flinkcypher.plan.match;

import com.google.common.collect.Sets;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Hint;
import org.flinkcypher.ir.Variable;

/**
 * The orders of joins that some hints allow, told by which sets of a pattern's hops and nodes a plan may make on its way.
 *
 * <p>With {@code USING JOIN ON b}, no set takes from both sides of {@code b} until it has each of them whole. With {@code USING INDEX}
 * or {@code SCAN}, every set of several in that part of the pattern has a start, and none reaches a start without having it.
 */
final class HintedOrder {
    private final Matching matching;
    private final Set<Variable> starts = new LinkedHashSet<>();
    /** For each join, the sides that its nodes separate. */
    private final List<Set<Set<Variable>>> joins = new ArrayList<>();
    /** What is left connected between all those nodes. */
    private final Set<Set<Variable>> regions;

    /** Leaves out the hints that say nothing of this pattern, such as a start at a node that is bound already. */
    HintedOrder(Matching matching, List<Hint> hints) {
        this.matching = matching;
        Set<Variable> joined = new HashSet<>();
        for (Hint hint : hints) {
            if (hint.kind() == Hint.Kind.START) {
                hint.variables().forEach(this::addStart);
            } else if (sides(hint.variables()).size() > sides(List.of()).size()) {
                joins.add(sides(hint.variables()));
                joined.addAll(hint.variables());
            }
        }
        starts.removeAll(joined);
        regions = starts.isEmpty() ? Set.of() : sides(joined);
    }

    boolean isFree() {
        return starts.isEmpty() && joins.isEmpty();
    }

    boolean hasJoins() {
        return !joins.isEmpty();
    }

    boolean allows(Set<Variable> covered) {
        return isFree()
                || covered.size() < 2
                || (joins.stream().allMatch(sides -> keepsApart(sides, covered))
                        && regions.stream().allMatch(region -> growsFromStart(region, covered))
                        && starts.stream()
                                .allMatch(start ->
                                        covered.contains(start) || Collections.disjoint(hopsAt(start), covered)));
    }

    /** Over a resident graph the left side drives a join, and the right one is only looked up. */
    boolean allows(Part left, Part right) {
        return !matching.target().resident()
                || right.covered().size() > 1
                || left.covers(Part.INPUT)
                || Collections.disjoint(starts, right.covered())
                || !Collections.disjoint(starts, left.covered());
    }

    /** A node that needs no lookup is read from its hops. */
    private void addStart(Variable element) {
        if (matching.relations().contains(element)) {
            starts.add(element);
        } else if (!matching.input().has(element)) {
            hopsAt(element).stream().limit(1).forEach(starts::add);
        }
    }

    private static boolean keepsApart(Set<Set<Variable>> sides, Set<Variable> covered) {
        List<Set<Variable>> touched = sides.stream()
                .filter(side -> !Collections.disjoint(side, covered))
                .toList();
        return touched.size() < 2 || touched.stream().allMatch(covered::containsAll);
    }

    private boolean growsFromStart(Set<Variable> region, Set<Variable> covered) {
        Set<Variable> taken = Sets.intersection(region, covered);
        return taken.size() < 2 || Collections.disjoint(starts, region) || !Collections.disjoint(starts, taken);
    }

    private List<Variable> hopsAt(Variable node) {
        return matching.graph().hopsAt(node).map(Hop::variable).toList();
    }

    /** The pattern's relations, as they hang together without some nodes. The earlier rows lie next to the nodes that they bind. */
    private Set<Set<Variable>> sides(Collection<Variable> cut) {
        MutableGraph<Variable> links = GraphBuilder.undirected().build();
        matching.relations().stream()
                .filter(relation -> !cut.contains(relation))
                .forEach(links::addNode);
        for (Variable node : matching.graph().nodes()) {
            if (!cut.contains(node)) {
                hopsAt(node).forEach(hop -> links.putEdge(node, hop));
                if (matching.input().has(node)) {
                    links.putEdge(node, Part.INPUT);
                }
            }
        }
        return links.nodes().stream()
                .<Set<Variable>>map(element ->
                        Set.copyOf(Sets.intersection(Graphs.reachableNodes(links, element), matching.relations())))
                .collect(Collectors.toSet());
    }
}
