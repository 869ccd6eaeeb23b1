package org.flinkcypher.testing;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;
import org.flinkcypher.value.ValueKind;

/** Finds matches by trying every node and every relationship at it, from left to right. */
final class NaiveMatcher {
    private final Map<Long, NodeValue> nodes;
    private final List<RelationshipValue> relationships;
    private final ListMultimap<Long, RelationshipValue> touching = ArrayListMultimap.create();
    private final NaiveExpressions expressions;
    private final Effort effort;

    NaiveMatcher(TestGraph graph, NaiveExpressions expressions, Effort effort) {
        this.nodes = graph.nodes();
        this.relationships = graph.relationships();
        this.expressions = expressions;
        this.effort = effort;
        for (RelationshipValue relationship : relationships) {
            LongStream.of(relationship.start(), relationship.end())
                    .distinct()
                    .forEach(end -> touching.put(end, relationship));
        }
    }

    List<Assignment> match(Clause.Match match, Assignment row) {
        List<Pattern> shortestLast = new ArrayList<>(match.patterns());
        shortestLast.sort((left, right) -> left.selector().compareTo(right.selector()));
        Search search = new Search(match, shortestLast);
        search.from(0, row);
        if (search.found.isEmpty() && match.optional()) {
            Assignment padded = row;
            for (Pattern pattern : match.patterns()) {
                List<Variable> variables = new ArrayList<>();
                pattern.nodes().forEach(node -> variables.add(node.variable()));
                pattern.hops().forEach(hop -> variables.add(hop.variable()));
                variables.add(pattern.path());
                for (Variable variable : variables) {
                    padded = variable == null || padded.has(variable) ? padded : padded.with(variable, null);
                }
            }
            return List.of(padded);
        }
        return search.found;
    }

    private static void bind(Variable variable, Object value, Assignment row, Consumer<Assignment> then) {
        Object bound = row.has(variable) ? row.get(variable) : value;
        if (bound != null && ValueKind.of(bound) != ValueKind.of(value)) {
            throw new EvaluationException(ErrorCode.TYPE_MISMATCH, "A pattern cannot match " + bound);
        } else if (value.equals(bound)) {
            then.accept(row.with(variable, value));
        }
    }

    private static void bind(Pattern.Node wanted, NodeValue node, Assignment row, Consumer<Assignment> then) {
        if (wanted.labels().holdsFor(node.labels())) {
            bind(wanted.variable(), node, row, then);
        }
    }

    List<RelationshipValue> touching(NodeValue node) {
        return touching.get(node.id());
    }

    /** Where a relationship leads from a node, or null. An undirected hop takes a loop once. */
    NodeValue across(Pattern.Hop hop, NodeValue from, RelationshipValue relationship) {
        if (!hop.types().holdsFor(List.of(relationship.type()))) {
            return null;
        } else if (hop.direction() != Pattern.Direction.IN && relationship.start() == from.id()) {
            return nodes.get(relationship.end());
        }
        return hop.direction() != Pattern.Direction.OUT && relationship.end() == from.id()
                ? nodes.get(relationship.start())
                : null;
    }

    private Set<NodeValue> reachable(Pattern.Hop hop, NodeValue start) {
        List<NodeValue> reached = new ArrayList<>(List.of(start));
        for (int i = 0; i < reached.size(); i++) {
            for (RelationshipValue relationship : relationships) {
                NodeValue next = across(hop, reached.get(i), relationship);
                if (next != null && !reached.contains(next)) {
                    reached.add(next);
                }
            }
        }
        return new HashSet<>(reached);
    }

    private final class Search {
        final List<Assignment> found = new ArrayList<>();
        private final Clause.Match match;
        private final List<Pattern> patterns;

        /** The path so far, across all patterns: each relationship with the node it led to. */
        private final List<RelationshipValue> used = new ArrayList<>();

        private final List<NodeValue> reached = new ArrayList<>();

        Search(Clause.Match match, List<Pattern> patterns) {
            this.match = match;
            this.patterns = patterns;
        }

        void from(int index, Assignment row) {
            effort.spend(1);
            if (index == patterns.size()) {
                if (expressions.holds(match.where(), row)) {
                    found.add(row);
                }
                return;
            }
            Pattern pattern = patterns.get(index);
            int usedBefore = used.size();
            Variable first = pattern.nodes().get(0).variable();
            for (NodeValue start :
                    row.has(first) && row.get(first) instanceof NodeValue bound ? List.of(bound) : nodes.values()) {
                Consumer<Assignment> next = matched -> from(index + 1, withPath(pattern, start, usedBefore, matched));
                bind(pattern.nodes().get(0), start, row, started -> {
                    if (pattern.selector() == Pattern.Selector.ALL) {
                        hop(pattern, 0, pattern.hops().isEmpty() ? null : lengthOf(pattern, 0), start, started, next);
                    } else {
                        shortest(pattern, start, started, next);
                    }
                });
            }
        }

        /** The shortest of the paths that pass the clause's condition, tried length by length. */
        private void shortest(Pattern pattern, NodeValue start, Assignment row, Consumer<Assignment> then) {
            Pattern.Length length = lengthOf(pattern, 0);
            for (NodeValue end : reachable(pattern.hops().get(0), start)) {
                bind(pattern.nodes().get(1), end, row, ended -> {
                    int before = found.size();
                    int longest = end.id() == start.id() && length.min() > 0
                            ? 0
                            : Math.min(length.max(), relationships.size());
                    for (int hops = length.min(); hops <= longest && found.size() == before; hops++) {
                        hop(pattern, 0, new Pattern.Length(hops, hops), start, ended, then);
                    }
                    if (pattern.selector() == Pattern.Selector.SHORTEST && found.size() > before) {
                        found.subList(before + 1, found.size()).clear();
                    }
                });
            }
        }

        private void hop(
                Pattern pattern,
                int index,
                Pattern.Length length,
                NodeValue at,
                Assignment row,
                Consumer<Assignment> then) {
            if (index == pattern.hops().size()) {
                then.accept(row);
                return;
            }
            Pattern.Hop hop = pattern.hops().get(index);
            Pattern.Length nextLength = index + 1 < pattern.hops().size() ? lengthOf(pattern, index + 1) : null;
            int usedBefore = used.size();
            // As in Neo4j, a shortest path may take a relationship that another pattern took.
            int distinctFrom = pattern.selector() == Pattern.Selector.ALL ? 0 : usedBefore;
            walk(
                    hop,
                    distinctFrom,
                    length.min(),
                    length.max(),
                    at,
                    end -> bind(pattern.nodes().get(index + 1), end, row, ended -> {
                        Object taken = hop.length() == null
                                ? used.get(usedBefore)
                                : List.copyOf(used.subList(usedBefore, used.size()));
                        bind(
                                hop.variable(),
                                taken,
                                ended,
                                whole -> hop(pattern, index + 1, nextLength, end, whole, then));
                    }));
        }

        private void walk(
                Pattern.Hop hop, int distinctFrom, int min, int max, NodeValue at, Consumer<NodeValue> arrive) {
            effort.spend(1);
            if (min <= 0) {
                arrive.accept(at);
            }
            for (RelationshipValue relationship : max > 0 ? touching.get(at.id()) : List.<RelationshipValue>of()) {
                NodeValue next = across(hop, at, relationship);
                if (next != null && used.lastIndexOf(relationship) < distinctFrom) {
                    used.add(relationship);
                    reached.add(next);
                    walk(hop, distinctFrom, min - 1, max - 1, next, arrive);
                    used.remove(used.size() - 1);
                    reached.remove(reached.size() - 1);
                }
            }
        }

        private Assignment withPath(Pattern pattern, NodeValue start, int usedBefore, Assignment row) {
            if (pattern.path() == null) {
                return row;
            }
            List<NodeValue> visited = new ArrayList<>(List.of(start));
            visited.addAll(reached.subList(usedBefore, reached.size()));
            return row.with(pattern.path(), new PathValue(visited, List.copyOf(used.subList(usedBefore, used.size()))));
        }

        private Pattern.Length lengthOf(Pattern pattern, int hop) {
            Pattern.Length length = pattern.hops().get(hop).length();
            return length == null ? new Pattern.Length(1, 1) : length;
        }
    }
}
