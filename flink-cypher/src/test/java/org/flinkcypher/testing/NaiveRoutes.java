package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;

/** Lists every match of a route from left to right, tests all conditions on whole matches, and then selects. */
record NaiveRoutes(TestGraph graph, NaiveMatcher matcher, NaiveExpressions expressions, Effort effort) {
    /** @param repetitions for each leg so far, the values of its elements in each repetition */
    private record Match(
            List<NodeValue> nodes,
            List<RelationshipValue> relationships,
            List<NodeValue> stops,
            List<List<List<Object>>> repetitions) {
        NodeValue last() {
            return nodes.get(nodes.size() - 1);
        }
    }

    List<Assignment> traverse(Clause.Traversal traversal, Assignment row) {
        List<Match> matches = new ArrayList<>();
        for (NodeValue first : graph.nodes().values()) {
            Variable left = traversal.fromLeft() ? traversal.start() : traversal.end();
            if (!row.has(left) || first.equals(row.get(left))) {
                enter(traversal.route(), new Match(List.of(first), List.of(), List.of(), List.of()), matches);
            }
        }
        Map<NodeValue, List<Assignment>> byEnd = new LinkedHashMap<>();
        matches.sort(Comparator.comparingInt(match -> match.relationships.size()));
        for (Match match : matches) {
            NodeValue start = traversal.fromLeft() ? match.nodes.get(0) : match.last();
            NodeValue end = traversal.fromLeft() ? match.last() : match.nodes.get(0);
            if (start.equals(row.get(traversal.start()))
                    && (!row.has(traversal.end()) || end.equals(row.get(traversal.end())))) {
                Assignment found = row.with(traversal.end(), end)
                        .with(traversal.path(), new PathValue(match.nodes, match.relationships))
                        .with(
                                traversal.counts(),
                                match.repetitions.stream()
                                        .map(leg -> (long) leg.size())
                                        .toList());
                if (holds(traversal.route(), match, found)) {
                    byEnd.computeIfAbsent(end, unused -> new ArrayList<>()).add(found);
                }
            }
        }
        return byEnd.values().stream()
                .flatMap(paths -> select(traversal, paths))
                .toList();
    }

    private Stream<Assignment> select(Clause.Traversal traversal, List<Assignment> paths) {
        Function<Assignment, Integer> length =
                path -> ((PathValue) path.get(traversal.path())).relationships().size();
        Long count = (Long) expressions.evaluate(traversal.selection().count(), paths.get(0));
        return switch (traversal.selection().kind()) {
            case ALL -> paths.stream();
            case PATHS -> paths.stream().limit(count);
            case GROUPS ->
                paths.stream()
                        .filter(path -> paths.stream()
                                .map(length)
                                .distinct()
                                .limit(count)
                                .anyMatch(length.apply(path)::equals));
        };
    }

    private boolean holds(GeneralPath route, Match match, Assignment found) {
        Assignment row = found.with(route.stops(), List.copyOf(match.stops));
        for (int i = 0; i < route.legs().size(); i++) {
            GeneralPath.Leg leg = route.legs().get(i);
            List<List<Object>> repetitions = match.repetitions.get(i);
            row = leg.times() == null
                    ? row.with(leg.elements(), repetitions.get(0))
                    : row.with(
                            leg.lists(),
                            IntStream.range(0, leg.lists().size())
                                    .<Object>mapToObj(element -> repetitions.stream()
                                            .map(values -> values.get(element))
                                            .toList())
                                    .toList());
        }
        Assignment whole = row;
        return expressions.holds(route.where(), whole)
                && IntStream.range(0, route.legs().size())
                        .allMatch(i -> match.repetitions.get(i).stream()
                                .allMatch(values -> expressions.holds(
                                        route.legs().get(i).where(),
                                        whole.with(route.legs().get(i).elements(), values))));
    }

    private void enter(GeneralPath route, Match before, List<Match> matches) {
        Match match =
                new Match(before.nodes, before.relationships, plus(before.stops, before.last()), before.repetitions);
        if (match.repetitions.size() == route.legs().size()) {
            matches.add(match);
        } else {
            repeat(route, match, List.of(), matches);
        }
    }

    private void repeat(GeneralPath route, Match match, List<List<Object>> done, List<Match> matches) {
        GeneralPath.Leg leg = route.legs().get(match.repetitions.size());
        if (done.size() >= leg.min()) {
            enter(
                    route,
                    new Match(match.nodes, match.relationships, match.stops, plus(match.repetitions, done)),
                    matches);
        }
        List<Match> longer = done.size() < leg.max() ? List.of(match) : List.of();
        for (Pattern.Hop hop : leg.hops()) {
            longer = longer.stream()
                    .flatMap(shorter -> step(route, hop, shorter))
                    .toList();
        }
        int from = match.relationships.size();
        for (Match next : longer) {
            repeat(
                    route,
                    next,
                    plus(
                            done,
                            Stream.<Object>concat(
                                            next.nodes.stream().skip(from),
                                            next.relationships.stream().skip(from))
                                    .toList()),
                    matches);
        }
    }

    private Stream<Match> step(GeneralPath route, Pattern.Hop hop, Match match) {
        effort.spend(2);
        return matcher.touching(match.last()).stream()
                .flatMap(relationship -> Stream.ofNullable(matcher.across(hop, match.last(), relationship))
                        .filter(next -> route.repeats() == GeneralPath.Repeats.ANYTHING
                                || (!match.relationships.contains(relationship)
                                        && (route.repeats() == GeneralPath.Repeats.NODES
                                                || !match.nodes.contains(next))))
                        .map(next -> new Match(
                                plus(match.nodes, next),
                                plus(match.relationships, relationship),
                                match.stops,
                                match.repetitions)));
    }

    private static <T> List<T> plus(List<T> list, T item) {
        return Stream.concat(list.stream(), Stream.of(item)).toList();
    }
}
