package org.flinkcypher.plan.match;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;

/**
 * Where a pattern can be matched by a {@link GenericJoin}: its cycles and, in a continuous query, any three or more hops.
 * There the join keeps no partial matches, since its changes are a sum with one term for each hop:
 *
 * <pre>
 * d(E1 * ... * En) = sum over i of: E1_before * ... * dEi * ... * En_after
 * </pre>
 *
 * <p>Only the first term can match in the initial snapshot. All terms must be the same product, so one hop alone carries
 * each node's fields.
 */
final class GenericJoins {
    /** There is a join for each ordered pair of hops. */
    private static final int MOST_HOPS = 12;

    private static final int MOST_HOPS_WITHOUT_CYCLE = 6;
    /** A node's own conditions go into the indexes of its hops if at most this share of the nodes meets them. */
    private static final double SELECTIVE = 0.5;

    private static final double RISK_OF_OPEN_PATHS = 30;

    private final Matching matching;
    private final Joins joins;
    private final List<List<Hop>> cores;

    GenericJoins(Matching matching, Joins joins) {
        this.matching = matching;
        this.joins = joins;
        cores = matching.target().fast()
                ? matching.graph().cyclicCores().stream()
                        .filter(core -> core.size() <= MOST_HOPS)
                        .toList()
                : List.of();
    }

    /** The delta plans of a continuous query. */
    Stream<Part> standalone() {
        if (!matching.target().continuous() || !matching.target().fast()) {
            return Stream.empty();
        }
        Stream<List<Hop>> trees =
                PatternGraph.connected(matching.graph().hops().stream()
                                .filter(Hop::isSingle)
                                .toList())
                        .stream()
                        .filter(hops -> hops.size() >= 3
                                && hops.size() <= MOST_HOPS_WITHOUT_CYCLE
                                && cores.stream().noneMatch(core -> core.size() == hops.size()));
        return Streams.concat(cores.stream(), coresThroughInput(), trees).flatMap(hops -> {
            Part lean = deltaPlan(hops, lookedUp(hops, this::isSelective));
            // Changing nodes that are looked up afterwards may have to keep every match.
            Set<Variable> all = lookedUp(
                    hops,
                    node -> isSelective(node)
                            || matching.nodes(node).rows().estimate().changes() > 0);
            return lean.size() <= rowsOf(hops.get(0)).size() || lean.covered().containsAll(all)
                    ? Stream.of(lean)
                    : Stream.of(lean, deltaPlan(hops, all));
        });
    }

    /** By how much a plan's cost counts more since it keeps the open paths of a cycle, which one new hub would square. */
    double risk(Part part) {
        boolean keepsOpenPaths = cores.stream()
                        .anyMatch(core -> core.stream()
                                .allMatch(hop -> part.covers(hop.variable())
                                        && matching.edges(hop).rows().estimate().changes() > 0))
                && part.rows().plan().inputsFirst(known -> false).stream()
                        .noneMatch(plan ->
                                plan.node() instanceof Node.Join join && join.timing() != JoinSpec.Timing.STANDING);
        return keepsOpenPaths ? RISK_OF_OPEN_PATHS : 1;
    }

    /** For a single snapshot, the ways to go on from a small part around a cycle. */
    Stream<Part> from(Part start) {
        if (matching.target().continuous()
                || start.covered().stream()
                                .filter(relation -> !relation.equals(Part.INPUT))
                                .count()
                        > 3) {
            return Stream.empty();
        }
        return Stream.concat(
                        cores.stream(),
                        start.covers(Part.INPUT) && matching.target().fast() ? coresThroughInput() : Stream.empty())
                .filter(core ->
                        core.stream().anyMatch(hop -> hop.ends().stream().anyMatch(start::has))
                                && core.stream()
                                                .filter(hop -> start.covers(hop.variable()))
                                                .count()
                                        <= 1)
                .flatMap(core -> {
                    List<Hop> hops = core.stream()
                            .filter(hop -> !start.covers(hop.variable()))
                            .toList();
                    Map<Hop, Part> filtered = Maps.toMap(hops, hop -> matching.filtered(matching.edges(hop)));
                    Map<Hop, Part> bare = Maps.toMap(hops, matching::edges);
                    return (matching.target().hasIndexes()
                                    ? Stream.of(filtered, bare).distinct()
                                    : Stream.of(filtered))
                            .map(edges -> new GenericJoin(matching, joins, edges, hop -> JoinSpec.Timing.STANDING, true)
                                    .from(start));
                });
    }

    /** Earlier rows that have two of the pattern's nodes are like a hop between them, and may close a cycle. */
    private Stream<List<Hop>> coresThroughInput() {
        List<Variable> bound =
                matching.graph().nodes().stream().filter(matching.input()::has).toList();
        if (bound.size() != 2) {
            return Stream.empty();
        }
        Hop input = Hop.single(Part.INPUT, bound.get(0), bound.get(1), LabelTest.NONE, Pattern.Direction.OUT);
        return matching
                .graph()
                .cyclicCores(Stream.concat(Stream.of(input), matching.graph().hops().stream())
                        .toList())
                .stream()
                .filter(core -> core.contains(input) && core.size() <= MOST_HOPS_WITHOUT_CYCLE);
    }

    /** Earlier rows bring all the fields that are tested, since a lookup inside a term would pass a node's change off as the term's own. */
    private Part rowsOf(Hop hop) {
        if (!hop.variable().equals(Part.INPUT)) {
            return matching.edges(hop);
        }
        Rows rows = matching.input();
        for (Condition condition : matching.conditions()) {
            rows = condition.isMovable()
                    ? Entities.lower(rows, condition.test()).rows()
                    : rows;
        }
        return matching.earlierRows().with(rows);
    }

    /** Leaves a hop only its relationships at the nodes that earlier clauses have bound, if those are few. */
    private Part atFewEarlierNodes(Part edges, List<Hop> hops) {
        Part earlier = matching.earlierRows();
        List<Variable> bound = joins.keys(earlier, edges);
        if (bound.size() != 1
                || hops.stream().anyMatch(hop -> hop.variable().equals(Part.INPUT))
                || earlier.size() / earlier.rows().estimate().rowsForEach(bound.get(0))
                        > SELECTIVE * matching.nodes(bound.get(0)).size()) {
            return edges;
        }
        return edges.map(plan -> joins.atNodesOf(earlier, edges).rows().plan().keeping(plan.outputs()));
    }

    private Part deltaPlan(List<Hop> written, Set<Variable> nodes) {
        Map<Hop, Part> edges = new LinkedHashMap<>();
        Set<Variable> carried = new HashSet<>();
        for (Hop hop : written) {
            Part rows = atFewEarlierNodes(matching.filtered(rowsOf(hop)), written);
            for (Variable node : hop.ends()) {
                if (nodes.contains(node) && carried.add(node)) {
                    rows = joins.onNodes(rows, matching.filtered(matching.nodes(node)));
                } else if (nodes.contains(node) && isSelective(node)) {
                    Rows passing = joins.onNodes(rows, matching.filtered(matching.nodes(node)))
                            .rows();
                    rows = rows.with(passing.with(
                            passing.plan().keeping(rows.rows().plan().outputs())));
                }
            }
            edges.put(hop, rows);
        }
        List<Hop> hops = written.stream()
                .sorted(Comparator.comparingDouble(
                        hop -> Objects.requireNonNull(edges.get(hop)).size()))
                .toList();
        boolean cyclic = !matching.graph().cyclicCores(written).isEmpty();
        List<Part> terms = new ArrayList<>();
        for (Hop changed : hops) {
            Part changes = Objects.requireNonNull(edges.get(changed));
            if (terms.isEmpty() || canChange(changes)) {
                Function<Hop, JoinSpec.Timing> timing = hop ->
                        hops.indexOf(hop) < hops.indexOf(changed) ? JoinSpec.Timing.BEFORE : JoinSpec.Timing.AFTER;
                terms.add(new GenericJoin(
                                matching, joins, Maps.filterKeys(edges, hop -> !hop.equals(changed)), timing, cyclic)
                        .from(
                                terms.isEmpty()
                                        ? changes
                                        : changes.with(changes.rows()
                                                .with(changes.rows().plan().laterChanges()))));
            }
        }
        return withImpliedDifferences(Part.union(terms));
    }

    /** An estimate would not do: it counts none of the clock's changes, nor those of rows that are thought rare. */
    private boolean canChange(Part part) {
        GraphSchema schema = matching.target().schema();
        return part.rows().plan().inputsFirst(known -> false).stream()
                .map(Plan::node)
                .anyMatch(node -> node instanceof Node.Clock
                        || node instanceof Node.TimedValue
                        || node instanceof Node.HeldFor
                        || (node instanceof Node.Scan scan && schema.canChange(schema.table(scan.table()))));
    }

    /**
     * A term can pair a node's old fields with its new ones, so there {@code a.at < b.at} does not imply {@code a <> b}. Such rows cancel
     * only if all terms drop them, or none.
     */
    private Part withImpliedDifferences(Part sum) {
        List<Condition> tests = sum.pending().stream()
                .filter(condition ->
                        condition.isImplied() && condition.tellsTwoApart() && matching.canTest(sum, condition))
                .toList();
        return tests.isEmpty()
                ? sum
                : sum.having(
                        tests,
                        Entities.lower(sum.rows(), Matching.mayHold(tests)).asFilter());
    }

    private Set<Variable> lookedUp(List<Hop> hops, Predicate<Variable> test) {
        return hops.stream()
                .flatMap(hop -> hop.ends().stream())
                .filter(matching.relations()::contains)
                .filter(test)
                .collect(Collectors.toSet());
    }

    private boolean isSelective(Variable node) {
        return matching.filtered(matching.nodes(node)).size()
                <= SELECTIVE * matching.nodes(node).size();
    }
}
