package org.flinkcypher.plan.match;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.rows.Rows;

/**
 * A {@code MATCH} that is one path of single hops from a bound node, through new nodes, to a new or a bound one.
 *
 * @param nodes from the bound start to the end
 * @param hops in the same order
 */
record SimplePath(PatternGraph graph, List<Variable> nodes, List<Hop> hops, boolean endIsBound) {

    static Optional<SimplePath> of(Rows rows, Clause.Match match) {
        Pattern pattern = match.patterns().get(0);
        List<Variable> nodes =
                pattern.nodes().stream().map(Pattern.Node::variable).toList();
        if (match.patterns().size() > 1
                || pattern.path() != null
                || pattern.hops().isEmpty()) {
            return Optional.empty();
        }
        Variable first = nodes.get(0);
        Variable last = nodes.get(nodes.size() - 1);
        List<Variable> inner = nodes.subList(1, nodes.size() - 1);
        List<Variable> fresh = new ArrayList<>(inner);
        pattern.hops().forEach(hop -> fresh.add(hop.variable()));
        if (!(rows.has(first) || rows.has(last))
                || !nodes.stream().allMatch(rows.catalog()::isId)
                || pattern.hops().stream().anyMatch(hop -> hop.length() != null)
                || fresh.stream()
                        .anyMatch(variable ->
                                rows.has(variable) || Collections.frequency(pattern.variables(), variable) > 1)) {
            return Optional.empty();
        }
        Map<Variable, LabelTest> labels = new LinkedHashMap<>();
        pattern.nodes().forEach(node -> labels.merge(node.variable(), node.labels(), LabelTest::both));
        List<Hop> hops = new ArrayList<>();
        for (int i = 0; i < pattern.hops().size(); i++) {
            Pattern.Hop hop = pattern.hops().get(i);
            hops.add(Hop.single(hop.variable(), nodes.get(i), nodes.get(i + 1), hop.types(), hop.direction()));
        }
        SimplePath path =
                new SimplePath(new PatternGraph(rows, labels, hops), nodes, hops, rows.has(first) && rows.has(last));
        return Optional.of(rows.has(first) ? path : path.reversed());
    }

    SimplePath reversed() {
        return new SimplePath(graph, Lists.reverse(nodes), Lists.reverse(hops), endIsBound);
    }

    Variable start() {
        return nodes.get(0);
    }

    Variable end() {
        return nodes.get(nodes.size() - 1);
    }

    List<Variable> bound() {
        return endIsBound ? List.of(start(), end()) : List.of(start());
    }

    /** What the pattern asks of the nodes that the rows already have. */
    List<Expression> boundLabelTests() {
        return bound().stream()
                .filter(node -> !graph.labels(node).equals(LabelTest.NONE))
                .<Expression>map(node -> new HasLabels(new Read(node), graph.labels(node)))
                .toList();
    }
}
