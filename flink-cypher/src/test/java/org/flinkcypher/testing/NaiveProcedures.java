package org.flinkcypher.testing;

import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.state.column.Hashes;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.RelationshipValue;

/** The procedures, by relaxing every relationship until nothing changes. A cheapest path has only its weight. */
record NaiveProcedures(TestGraph graph, NaiveExpressions expressions) {
    List<Assignment> components(Clause.Components clause, Assignment row) {
        List<?> types = (List<?>) expressions.evaluate(clause.types(), row);
        Map<Long, NodeValue> nodes = graph.nodes();
        Map<Long, Long> names = new HashMap<>(Maps.toMap(nodes.keySet(), id -> id));
        List<RelationshipValue> edges = graph.relationships().stream()
                .filter(edge -> types == null || types.contains(edge.type()))
                .toList();
        for (int round = 0; round < nodes.size(); round++) {
            for (RelationshipValue edge : edges) {
                long least = Collections.min(
                        List.of(names.get(edge.start()), names.get(edge.end())), Comparator.comparingLong(Hashes::mix));
                names.put(edge.start(), least);
                names.put(edge.end(), least);
            }
        }
        return nodes.values().stream()
                .filter(node -> !row.has(clause.component())
                        || row.get(clause.component()).equals(nodes.get(names.get(node.id()))))
                .map(node -> row.with(clause.node(), node).with(clause.component(), nodes.get(names.get(node.id()))))
                .toList();
    }

    List<Assignment> cheapestPath(Clause.CheapestPath clause, Assignment row) {
        if (!(row.get(clause.start()) instanceof NodeValue start && row.get(clause.end()) instanceof NodeValue end)) {
            return List.of();
        }
        List<String> types = List.of(((String) expressions.evaluate(clause.types(), row)).split("\\|", -1));
        Map<Long, Double> weights = new HashMap<>(Map.of(start.id(), 0.0));
        for (int round = graph.nodes().size(); round > 0; round--) {
            for (RelationshipValue edge : graph.relationships()) {
                double weight = ((Number) edge.properties()
                                .getOrDefault(
                                        expressions.evaluate(clause.key(), row),
                                        expressions.evaluate(clause.missing(), row)))
                        .doubleValue();
                if (weights.containsKey(edge.start())
                        && !Collections.disjoint(types, List.of("", ">", edge.type(), edge.type() + ">"))) {
                    weights.merge(edge.end(), weights.get(edge.start()) + weight, Math::min);
                }
                if (weights.containsKey(edge.end())
                        && !Collections.disjoint(types, List.of("", "<", edge.type(), "<" + edge.type()))) {
                    weights.merge(edge.start(), weights.get(edge.end()) + weight, Math::min);
                }
            }
        }
        return weights.containsKey(end.id())
                ? List.of(row.with(clause.weight(), weights.get(end.id())).with(clause.path(), null))
                : List.of();
    }
}
