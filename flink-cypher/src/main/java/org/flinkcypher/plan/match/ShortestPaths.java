package org.flinkcypher.plan.match;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Plans a pattern with shortest paths: all the rest by cost, and then each path. The end from which it is searched breaks
 * ties among paths, so the pattern alone chooses it, unless only lengths are read.
 */
final class ShortestPaths {
    private ShortestPaths() {}

    static Part plan(Matching matching) {
        List<Hop> paths =
                matching.graph().hops().stream().filter(Hop::isShortest).toList();
        Stream<Variable> freeEnds =
                matching.target().fast() && paths.size() == 1 ? paths.get(0).ends().stream() : Stream.empty();
        return matching.cheapest(Stream.concat(
                plan(matching, null).stream(),
                freeEnds.filter(end -> isSought(matching, end) && !isNeeded(matching, end))
                        .flatMap(end -> plan(matching, end).stream())));
    }

    /** @param free an end to find by the search, although it could be matched first. That is no way to find the path itself */
    private static Optional<Part> plan(Matching matching, @Nullable Variable free) {
        PatternGraph graph = matching.graph();
        List<Hop> others =
                graph.hops().stream().filter(hop -> !hop.isShortest()).toList();
        List<Hop> paths = graph.hops().stream().filter(Hop::isShortest).toList();
        Map<Variable, LabelTest> known = new LinkedHashMap<>();
        graph.nodes().stream()
                .filter(node -> paths.stream().noneMatch(hop -> hop.touches(node))
                        || isNeeded(matching, node)
                        || (isSought(matching, node) && !node.equals(free)))
                .forEach(node -> known.put(node, graph.labels(node)));
        Set<Variable> bound = new HashSet<>(known.keySet());
        for (Hop path : paths) {
            if (path.ends().stream().noneMatch(bound::contains)) {
                if (free != null) {
                    return Optional.empty();
                }
                known.put(path.left(), graph.labels(path.left()));
            }
            bound.addAll(path.ends());
        }
        Demand demand = matching.demand()
                .and(paths.stream()
                        .flatMap(hop -> hop.ends().stream())
                        .<Expression>map(Read::new)
                        .toList());
        Part part = JoinSearch.cheapest(new Matching(
                matching.input(),
                new PatternGraph(matching.input(), known, others),
                matching.conditions(),
                demand,
                false));
        part = new Part(
                Sets.union(part.covered(), Sets.intersection(known.keySet(), matching.relations())),
                part.rows(),
                part.pending(),
                false);
        Joins joins = new Joins(matching);
        for (Hop path : paths) {
            DirectedHop walk = DirectedHop.of(matching, part, path, part.has(path.left()) ? path.left() : path.right());
            if (free != null && walk.use() == PathUse.TRAILS) {
                return Optional.empty();
            }
            part = matching.cheapest(new VariableLength(walk).ways());
            for (Variable end : path.ends()) {
                if (matching.relations().contains(end) && !part.covers(end)) {
                    part = joins.onNodes(
                            part,
                            matching.target().resident()
                                    ? matching.nodes(end)
                                    : matching.filtered(matching.nodes(end)));
                }
            }
        }
        return Optional.of(part);
    }

    private static boolean isSought(Matching matching, Variable node) {
        return Seek.find(
                        node,
                        matching.conditions(),
                        value -> Expressions.variables(value).stream().allMatch(matching.input()::has))
                .findAny()
                .isPresent();
    }

    /** Whether an end is known without the path. A condition that decides which path is the shortest may need it to be. */
    private static boolean isNeeded(Matching matching, Variable node) {
        Rows input = matching.input();
        return input.has(node)
                || matching.graph().hops().stream().anyMatch(hop -> {
                    if (!hop.isShortest()) {
                        return hop.touches(node);
                    }
                    PathConditions path = Objects.requireNonNull(hop.trail()).conditions();
                    return matching.conditions().stream()
                            .filter(condition -> path.isReadBy(condition.test()))
                            .anyMatch(condition -> condition.variables().contains(node)
                                    || (hop.touches(node) && path.needsWholePath(condition.test(), input::has)));
                });
    }
}
