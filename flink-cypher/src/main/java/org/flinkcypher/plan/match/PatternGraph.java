package org.flinkcypher.plan.match;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.UnequalValues;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Tables;

/** The nodes and hops of a {@code MATCH}, with the tables that each can come from. */
final class PatternGraph {
    private final Tables schema;
    private final GraphSchema graph;
    private final Map<Variable, LabelTest> labels;
    private final List<Hop> hops;
    private final Map<Variable, Set<String>> tables = new HashMap<>();

    /** Takes what is known of bound nodes' tables from the rows. */
    PatternGraph(Rows input, Map<Variable, LabelTest> labels, List<Hop> hops) {
        schema = input.target().tables();
        graph = input.target().schema();
        this.labels = labels;
        this.hops = hops;
        labels.forEach((node, test) -> {
            Set<String> possible = schema.nodes(test);
            possible.retainAll(input.facts().tables().getOrDefault(node, possible));
            tables.put(node, possible);
        });
        boolean narrowed = true;
        while (narrowed) {
            narrowed = false;
            for (Hop hop : hops) {
                if (hop.trail() == null) {
                    narrowed |= narrow(hop, hop.left());
                    narrowed |= narrow(hop, hop.right());
                }
            }
        }
    }

    Set<Variable> nodes() {
        return labels.keySet();
    }

    List<Hop> hops() {
        return hops;
    }

    LabelTest labels(Variable node) {
        return labels.getOrDefault(node, LabelTest.NONE);
    }

    Set<String> tables(Variable node) {
        return tables.getOrDefault(node, Set.of());
    }

    /** The ways in which tables can hold a single hop, read from one of its ends. */
    List<Tables.Way> ways(Hop hop, Variable near) {
        return schema.ways(hop.types(), hop.directionFrom(near)).stream()
                .filter(way -> tables(near).contains(way.near())
                        && tables(hop.far(near)).contains(way.far()))
                .toList();
    }

    /** The type that the tables give a node's property. */
    Type typeOf(Expression.Property property) {
        return tables.getOrDefault(UnequalValues.owner(property), schema.nodes(LabelTest.NONE)).stream()
                .map(table -> graph.table(table).typeOf(property.key()))
                .reduce(Type.NULL, Type::either);
    }

    boolean isFixedLength() {
        return hops.stream().allMatch(hop -> hop.trail() == null);
    }

    /** Whether two hops could use the same relationship. */
    boolean mayOverlap(Hop first, Hop second) {
        return !first.isShortest()
                && !second.isShortest()
                && Tables.isSatisfiable(LabelTest.both(first.types(), second.types()))
                && !Collections.disjoint(relationshipTables(first), relationshipTables(second));
    }

    Stream<Hop> hopsAt(Variable node) {
        return hops.stream().filter(hop -> hop.touches(node));
    }

    /** The sets of single hops that hang together and lie on or between cycles of three or more nodes. */
    List<List<Hop>> cyclicCores() {
        return cyclicCores(hops);
    }

    /** The same among other hops between its nodes. */
    List<List<Hop>> cyclicCores(List<Hop> among) {
        Set<Hop> core = among.stream().filter(Hop::isSingle).collect(Collectors.toCollection(LinkedHashSet::new));
        for (boolean shrank = true; shrank; ) {
            shrank = false;
            for (Variable node : nodes()) {
                if (core.stream()
                                .filter(hop -> hop.touches(node))
                                .map(hop -> hop.far(node))
                                .filter(far -> !far.equals(node))
                                .distinct()
                                .count()
                        < 2) {
                    shrank |= core.removeIf(hop -> hop.touches(node));
                }
            }
        }
        return connected(core);
    }

    /** Divides hops into those that hang together. */
    static List<List<Hop>> connected(Collection<Hop> hops) {
        List<List<Hop>> groups = new ArrayList<>();
        List<Hop> left = new ArrayList<>(hops);
        while (!left.isEmpty()) {
            List<Hop> group = new ArrayList<>(List.of(left.remove(0)));
            for (int i = 0; i < group.size(); i++) {
                Hop hop = group.get(i);
                List<Hop> next = left.stream()
                        .filter(other -> other.touches(hop.left()) || other.touches(hop.right()))
                        .toList();
                left.removeAll(next);
                group.addAll(next);
            }
            groups.add(group);
        }
        return groups;
    }

    /** Whether whatever its hops can lead to is sure to match the node's labels. */
    boolean isCertain(Variable node) {
        boolean fitsTables = hopsAt(node)
                        .anyMatch(hop -> hop.trail() == null
                                || (hop.trail().length().min() > 0
                                        && schema.ways(hop.types(), hop.directionFrom(node)).stream()
                                                .map(Tables.Way::near)
                                                .allMatch(tables(node)::contains)))
                || tables(node).equals(schema.nodes(LabelTest.NONE));
        return fitsTables
                && tables(node).stream()
                        .allMatch(table -> Boolean.TRUE.equals(Tables.verdict(labels(node), graph.table(table))));
    }

    String describe(Variable node) {
        return "(" + node.name() + ExpressionText.of(labels(node)) + ")";
    }

    String describe(Hop hop, Variable near) {
        Hop.Trail trail = hop.trail();
        String length = "";
        if (trail != null) {
            int max = trail.length().max();
            length = "*" + trail.length().min() + ".." + (max == Pattern.Length.UNBOUNDED ? "" : max);
        }
        Pattern.Direction direction = hop.directionFrom(near);
        return "(%s)%s[%s%s%s]%s(%s)"
                .formatted(
                        near.name(),
                        direction == Pattern.Direction.IN ? "<-" : "-",
                        hop.variable().name(),
                        ExpressionText.of(hop.types()),
                        length,
                        direction == Pattern.Direction.OUT ? "->" : "-",
                        hop.far(near).name());
    }

    private List<TableSchema> relationshipTables(Hop hop) {
        List<Tables.Way> ways = hop.trail() == null ? ways(hop, hop.left()) : schema.ways(hop.types(), hop.direction());
        return ways.stream().map(Tables.Way::table).toList();
    }

    private boolean narrow(Hop hop, Variable node) {
        return tables(node)
                .retainAll(ways(hop, node).stream().map(Tables.Way::near).toList());
    }
}
