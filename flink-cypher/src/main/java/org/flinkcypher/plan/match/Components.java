package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.reach.ReachSpec;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Facts;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Scans;
import org.flinkcypher.plan.rows.Tables;
import org.flinkcypher.plan.rows.Target;
import org.jspecify.annotations.Nullable;

/** Plans connected components, and with them undirected reachability, which is then no list of pairs. */
public final class Components {
    private Components() {}

    /**
     * Pairs each node of some tables with the node that names its component.
     */
    private static Rows of(
            Catalog catalog,
            LabelTest types,
            Clause.@Nullable Links links,
            Set<String> tables,
            Variable node,
            Variable component) {
        Target target = catalog.target();
        List<Tables.Way> ways = target.tables().ways(types, Pattern.Direction.BOTH);
        Set<String> linked = target.tables().ends(types);
        Node.Label label = Reaching.newLabel(catalog);
        List<Variable> edge = List.of(catalog.fresh("from", Type.NODE), catalog.fresh("to", Type.NODE));
        Variable relationship = links == null ? catalog.fresh("", Type.RELATIONSHIP) : links.relationship();
        Rows all = Scans.edges(catalog, relationship, types, ways, edge.get(0), edge.get(1), false);
        Rows edges = links == null ? all : linking(all, links, edge);
        Plan seeds = Scans.nodes(catalog, label.node(), linked, LabelTest.NONE)
                .plan()
                .project(ImmutableMap.of(
                        label.search(),
                        new Literal(0L),
                        label.rank(),
                        new Read(label.node()),
                        label.depth(),
                        new Literal(0L)));
        Plan labelled = seeds.reach(
                        new Node.Reach(
                                "of " + ExpressionText.of(types),
                                ReachSpec.Mode.COMPONENTS,
                                false,
                                true,
                                Integer.MAX_VALUE,
                                label,
                                edge,
                                target.resident() && edges.equals(all)),
                        edges.plan())
                .project(ImmutableMap.of(node, new Read(label.node()), component, new Read(label.rank())));
        Plan alone = Scans.nodes(catalog, node, Sets.difference(tables, linked), LabelTest.NONE)
                .plan()
                .let(component, new Read(node));
        return Rows.of(
                catalog,
                Plan.union(
                        linked.containsAll(tables) ? List.of(labelled) : List.of(labelled, alone),
                        List.of(node, component)),
                Facts.NONE.withNonNull(List.of(node, component)));
    }

    private static Rows linking(Rows all, Clause.Links links, List<Variable> ends) {
        Rows edges = Entities.lower(all, links.ofRelationship()).asFilter();
        for (Variable end : ends) {
            edges = Entities.lower(edges, Expressions.substitute(links.ofNode(), Map.of(links.node(), new Read(end))))
                    .asFilter();
        }
        return edges;
    }

    /** Joins rows with the pairs of a node and its component, by whichever of the two they have. */
    public static Rows join(
            Rows rows, LabelTest types, Clause.@Nullable Links links, Variable node, Variable component) {
        if (rows.has(node) && !rows.catalog().isId(node)) {
            Variable id = rows.catalog().fresh(node.name(), Type.NODE);
            return join(Entities.let(rows, id, new Read(node)), types, links, id, component);
        }
        Set<String> tables =
                rows.facts().tables().getOrDefault(node, rows.target().tables().nodes(LabelTest.NONE));
        Rows pairs = of(rows.catalog(), types, links, tables, node, component);
        List<Variable> keys = Stream.of(node, component).filter(rows::has).toList();
        Rows joined = rows.isUnit()
                ? rows.with(pairs.plan()).with(pairs.facts())
                : rows.join(new Joining(Node.Role.JOIN, "components").on(keys, keys, !keys.isEmpty()), pairs);
        return joined.with(rows.order().ofSingleRow(rows.order().singleRow() && rows.has(node)));
    }

    /** The ends of an undirected walk of any length are the other nodes of its start's component. */
    static Optional<Part> plan(DirectedHop walk, Node.Found found) {
        Matching matching = walk.matching();
        PathConditions path = walk.trail().conditions();
        Map<Boolean, List<Expression>> isOfNodes = walk.tests().stream()
                .collect(Collectors.partitioningBy(
                        test -> path.forEachStep(test.condition().test(), unknown -> false)
                                .filter(PathConditions.Step::ofNodes)
                                .isPresent(),
                        Collectors.mapping(DirectedHop.Test::predicate, Collectors.toList())));
        Clause.Links links = new Clause.Links(
                path.relationship(),
                Expressions.and(Objects.requireNonNull(isOfNodes.get(false))),
                path.node(),
                Expressions.and(Objects.requireNonNull(isOfNodes.get(true))));
        boolean applies = matching.target().fast()
                && walk.use() == PathUse.EXISTENCE
                && !walk.hasTests(DirectedHop.Place.INNER_NODES)
                && !walk.hop().isShortest()
                && walk.direction() == Pattern.Direction.BOTH
                && walk.length().max() == Pattern.Length.UNBOUNDED
                && (walk.length().min() == 0 || (walk.length().min() == 1 && walk.endsDiffer()))
                && walk.tests().stream().allMatch(test -> Safety.isSafePredicate(test.predicate()))
                && Set.of(path.relationship()).containsAll(Expressions.variables(links.ofRelationship()));
        if (!applies) {
            return Optional.empty();
        }
        Catalog catalog = matching.catalog();

        Variable component = catalog.fresh("component", Type.NODE);
        Variable member = catalog.fresh("member", Type.NODE);
        Plan members = of(
                        catalog,
                        walk.hop().types(),
                        walk.tests().isEmpty() ? null : links,
                        matching.graph().tables(walk.near()),
                        member,
                        component)
                .plan();
        Plan located = new Joining(Node.Role.JOIN, "components")
                .on(List.of(walk.near()), List.of(member), true)
                .adding(component::equals)
                .of(walk.from().rows().plan(), members);
        List<Variable> read =
                new ArrayList<>(matching.likelyRead(walk.arriving(walk.from().rows(), test -> true)));
        read.add(component);
        Plan ends = walk.hasTarget()
                ? new Joining(Node.Role.JOIN, "same component")
                        .on(List.of(walk.far(), component), List.of(member, component), true)
                        .adding(unused -> false)
                        .of(located, members)
                : new Joining(Node.Role.JOIN, "members")
                        .onIds(List.of(component))
                        .of(located.distinct(new Node.Distinct(List.of(component), read)), members)
                        .let(found.end(), new Read(member));
        return Optional.of(
                walk.arriving(VariableLength.withoutTrails(walk.from().rows().with(ends), found), test -> true));
    }
}
