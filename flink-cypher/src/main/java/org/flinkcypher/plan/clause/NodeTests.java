package org.flinkcypher.plan.clause;

import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.NodeSets;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Scans;
import org.flinkcypher.plan.rows.Tables;
import org.jspecify.annotations.Nullable;

/**
 * Plans a test of one node that takes operators, such as {@code COUNT { (m)--() } < 50} or {@code NOT m IN hubs}, apart from its pattern,
 * as one of the {@link NodeSets}. It then prunes as a label does, also at each step of a path, and no hub's rows are paired in vain.
 */
record NodeTests(ClausePlanner planner, Rows input, Clause.Match match) {
    /** The clause with those tests replaced that a path needs at its steps. */
    Clause.Match whereNeeded() {
        return replacing(test -> onPaths(test, this::needsSets));
    }

    /** A shortest path has no other way. Of the others no estimate tells how many lead through hubs, so only a short one over indexes has a choice. */
    private boolean needsSets(Pattern path) {
        boolean isShort = Objects.requireNonNull(path.hops().get(0).length()).max() <= Pattern.Length.MOST_UNROLLED;
        return path.selector() != Pattern.Selector.ALL
                || (input.target().fast() && !(isShort && input.target().hasIndexes()));
    }

    /** The clause with the others replaced, if that can spare any rows. */
    Optional<Clause.Match> whereAllowed() {
        boolean multiplies = match.hops().size() > 1 || match.hops().stream().anyMatch(hop -> hop.length() != null);
        return Optional.of(match)
                .filter(unused -> multiplies && input.target().fast())
                .map(unused -> replacing(test -> onPaths(test, pattern -> true)
                        .or(() -> onListedNodes(test))
                        .or(() -> onOneNode(test))))
                .filter(replaced -> !replaced.equals(match));
    }

    /** The same for the test of a component's nodes. */
    static Clause.@Nullable Links inLinks(
            ClausePlanner planner, Rows rows, Clause.@Nullable Links links, LabelTest types) {
        if (links == null || links.ofNode().equals(Expression.TRUE)) {
            return links;
        }
        Rows nodes =
                Scans.nodes(rows.catalog(), links.node(), rows.target().tables().ends(types), LabelTest.NONE);
        return new Clause.Links(
                links.relationship(),
                links.ofRelationship(),
                links.node(),
                passing(planner, nodes, links.node(), links.ofNode()));
    }

    private Clause.Match replacing(Function<Expression, Optional<Expression>> replacement) {
        List<Expression> written = Expressions.conjuncts(match.where());
        List<Expression> replaced = written.stream()
                .map(test -> replacement.apply(test).orElse(test))
                .toList();
        return replaced.equals(written) ? match : match.withWhere(Expressions.and(replaced));
    }

    private Optional<Expression> onPaths(Expression condition, Predicate<Pattern> isWanted) {
        if (!(condition instanceof Quantified each && takesOperators(each.predicate(), each.item()))) {
            return Optional.empty();
        }
        return match.patterns().stream()
                .filter(pattern -> pattern.isOneVariableLength() && isWanted.test(pattern))
                .flatMap(pattern -> new PathConditions(
                                pattern, pattern.hops().get(0), catalog().variables())
                        .ofEachNode(each).stream().map(test -> setOf(test, each.item(), tablesOn(pattern))))
                .findFirst()
                .map(test -> new Quantified(Quantifier.ALL, NodeSets.nodeOf(test), each.list(), test));
    }

    /** The nodes of a path of single hops are a list that is written out. */
    private Optional<Expression> onListedNodes(Expression condition) {
        if (!(condition instanceof Quantified each
                && each.list() instanceof Operate list
                && list.operation() == Operation.LIST
                && each.item().type().equals(Type.NODE)
                && list.operands().stream().allMatch(item -> item instanceof Read read && isNode(read.variable()))
                && takesOperators(each.predicate(), each.item()))) {
            return Optional.empty();
        }
        Set<String> tables = Expressions.variables(list).stream()
                .flatMap(node -> tablesOf(node).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        return PathConditions.required(each)
                .map(test -> setOf(test, each.item(), tables))
                .map(test -> Expressions.and(list.operands().stream()
                        .map(node -> Expressions.substitute(test, Map.of(NodeSets.nodeOf(test), node)))
                        .toList()));
    }

    private Optional<Expression> onOneNode(Expression test) {
        return Expressions.variables(test).stream()
                .filter(node -> isNode(node) && takesOperators(test, node))
                .findFirst()
                .map(node -> setOf(test, node, tablesOf(node)));
    }

    private boolean isNode(Variable variable) {
        return variable.type().equals(Type.NODE)
                && catalog().isId(variable)
                && match.variables().contains(variable);
    }

    /** Whether it does, cannot fail, and has one verdict for a node whatever the match. */
    private boolean takesOperators(Expression test, Variable node) {
        Set<Variable> others = Sets.difference(Expressions.variables(test), Set.of(node));
        Set<Variable> earlier = Sets.filter(others, input::has);
        return Safety.isSafePredicate(test)
                && Collections.disjoint(others, match.variables())
                && (earlier.isEmpty() || (isOneRow() && earlier.stream().noneMatch(catalog()::isId)))
                && (Expressions.contains(test, Subquery.class::isInstance)
                        || planner.collected().isSearchedBy(input, test));
    }

    private boolean isOneRow() {
        return input.order().singleRow() && input.nesting().keys().isEmpty();
    }

    private Operate setOf(Expression written, Variable tested, Set<String> tables) {
        Variable node = catalog().isId(tested) ? tested : catalog().fresh(tested.name(), Type.NODE);
        Expression test = Expressions.substitute(written, Map.of(tested, new Read(node)));
        Rows nodes = Scans.nodes(catalog(), node, tables, LabelTest.NONE);
        List<Variable> earlier = Expressions.variables(test).stream()
                .filter(variable -> input.has(variable) && !variable.equals(node))
                .toList();
        if (!earlier.isEmpty()) {
            nodes = nodes.join(
                    new Joining(Node.Role.JOIN, "product"),
                    input.with(input.plan().keeping(earlier)));
        }
        return passing(planner, nodes, node, test);
    }

    private static Operate passing(ClausePlanner planner, Rows nodes, Variable node, Expression test) {
        Rows passing = planner.plan(nodes, List.of(new Clause.Filter(test)), Demand.of(Demand.Use.SET, List.of(node)));
        return nodes.catalog().nodeSets().add(passing.plan(), node);
    }

    /** The tables that can hold a node of the pattern. */
    private Set<String> tablesOf(Variable node) {
        Set<String> tables = schema().nodes(LabelTest.NONE);
        for (Pattern pattern : match.patterns()) {
            for (int i = 0; i < pattern.nodes().size(); i++) {
                if (pattern.nodes().get(i).variable().equals(node)) {
                    tables.retainAll(schema().nodes(pattern.nodes().get(i).labels()));
                    pattern
                            .hops()
                            .subList(
                                    Math.max(0, i - 1),
                                    Math.min(i + 1, pattern.hops().size()))
                            .stream()
                            .filter(hop -> hop.length() == null || hop.length().min() > 0)
                            .forEach(hop -> tables.retainAll(schema().ends(hop.types())));
                }
            }
        }
        return tables;
    }

    private Set<String> tablesOn(Pattern path) {
        return Sets.union(
                schema().ends(path.hops().get(0).types()),
                tablesOf(path.nodes().get(0).variable()));
    }

    private Tables schema() {
        return input.target().tables();
    }

    private Catalog catalog() {
        return input.catalog();
    }
}
