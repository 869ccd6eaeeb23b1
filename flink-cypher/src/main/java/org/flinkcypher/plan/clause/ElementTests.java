package org.flinkcypher.plan.clause;

import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.ClockComparison;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.DerivedFields;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Scans;
import org.flinkcypher.plan.rows.Tables;

/**
 * Says the tests that take operators, but concern one element, with {@link DerivedFields}: {@code COUNT { (m)--() } < 50}, {@code NOT m IN hubs},
 * {@code t.at > timestamp() - 1000}. They then prune as a property does, also at each step of a path, and no rows are paired in vain.
 */
record ElementTests(ClausePlanner planner, Rows input, Clause.Match match) {
    /** The clause with those tests replaced that a path needs at its steps. */
    Clause.Match whereNeeded() {
        return replacing(test -> onPaths(test, this::needsFields));
    }

    /** A shortest path has no other way. Of the others no estimate tells how many lead through hubs, so only a short one over indexes has a choice. */
    private boolean needsFields(Pattern path, Pattern.Hop hop) {
        return path.selector() != Pattern.Selector.ALL
                || (input.target().fast() && !(isShort(hop) && input.target().hasIndexes()));
    }

    /** The clause with the others replaced, if that can spare any rows. */
    Optional<Clause.Match> whereAllowed() {
        return Optional.of(match)
                .filter(unused -> match.multiplies() && input.target().fast())
                .map(unused -> replacing(test -> onPaths(test, (pattern, hop) -> true)
                        .or(() -> onListedNodes(test))
                        .or(() -> onOneNode(test))
                        .or(() -> withReadings(catalog(), test, this::isElement))))
                .filter(replaced -> !replaced.equals(match));
    }

    /** The same for the links of components. */
    static Clause.Links inLinks(ClausePlanner planner, Rows rows, Clause.Links links, LabelTest types) {
        Rows nodes =
                Scans.nodes(rows.catalog(), links.node(), rows.target().tables().ends(types), LabelTest.NONE);
        return new Clause.Links(
                links.relationship(),
                withReadings(rows.catalog(), links.ofRelationship(), links.relationship()::equals)
                        .orElse(links.ofRelationship()),
                links.node(),
                links.ofNode().equals(Expression.TRUE)
                        ? Expression.TRUE
                        : passing(planner, nodes, links.node(), links.ofNode()));
    }

    private static Optional<Expression> withReadings(Catalog catalog, Expression test, Predicate<Variable> isElement) {
        return ClockComparison.overReadings(test, isElement, catalog.derived()::reading);
    }

    private Clause.Match replacing(Function<Expression, Optional<Expression>> replacement) {
        List<Expression> written = Expressions.conjuncts(match.where());
        List<Expression> replaced = written.stream()
                .map(test -> replacement.apply(test).orElse(test))
                .toList();
        return replaced.equals(written) ? match : match.withWhere(Expressions.and(replaced));
    }

    private Optional<Expression> onPaths(Expression condition, BiPredicate<Pattern, Pattern.Hop> isWanted) {
        return match.patterns().stream()
                .flatMap(pattern -> condition instanceof Quantified each
                        ? pattern.hops().stream()
                                .filter(hop -> hop.length() != null && isWanted.test(pattern, hop))
                                .flatMap(hop -> onSteps(each, pattern, hop).stream())
                        : Stream.empty())
                .findFirst();
    }

    private Optional<Expression> onSteps(Quantified each, Pattern pattern, Pattern.Hop hop) {
        PathConditions path = new PathConditions(pattern, hop, catalog().variables());
        return path.ofEachNode(each)
                .filter(test -> takesOperators(test, each.item()) || meetsAggregate(test, each.item(), hop))
                .map(test -> setOf(test, each.item(), tablesOn(pattern)))
                .<Expression>map(
                        test -> new Quantified(Quantifier.ALL, DerivedFields.elementOf(test), each.list(), test))
                .or(() -> withReadings(catalog(), each.predicate(), each.item()::equals)
                        .<Expression>map(each::withPredicate)
                        .filter(timed -> each.item().type().equals(Type.RELATIONSHIP)
                                && path.forEachStep(timed, read -> true).isPresent()));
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
                        .map(node -> Expressions.substitute(test, Map.of(DerivedFields.elementOf(test), node)))
                        .toList()));
    }

    private Optional<Expression> onOneNode(Expression test) {
        return Expressions.variables(test).stream()
                .filter(node -> isNode(node) && takesOperators(test, node))
                .findFirst()
                .map(node -> setOf(test, node, tablesOf(node)));
    }

    private boolean isNode(Variable variable) {
        return variable.type().equals(Type.NODE) && isElement(variable);
    }

    private boolean isElement(Variable variable) {
        return catalog().isId(variable) && match.variables().contains(variable);
    }

    private boolean takesOperators(Expression test, Variable node) {
        return hasOneVerdict(test, node)
                && (GraphAccess.occursIn(test) || planner.collected().isSearchedBy(input, test));
    }

    /** Labels that spread through the graph can take no value of their starts along, such as an average. */
    private boolean meetsAggregate(Expression test, Variable node, Pattern.Hop hop) {
        return hasOneVerdict(test, node)
                && !isShort(hop)
                && Expressions.variables(test).stream().anyMatch(input::has);
    }

    /** Whether a test cannot fail, and comes out the same for a node whatever the match. */
    private boolean hasOneVerdict(Expression test, Variable node) {
        Set<Variable> others = Sets.difference(Expressions.variables(test), Set.of(node));
        Set<Variable> earlier = Sets.filter(others, input::has);
        return Safety.isSafePredicate(test)
                && Collections.disjoint(others, match.variables())
                && (earlier.isEmpty() || (isOneRow() && earlier.stream().noneMatch(catalog()::isId)));
    }

    private static boolean isShort(Pattern.Hop hop) {
        return Objects.requireNonNull(hop.length()).max() <= Pattern.Length.MOST_UNROLLED;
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
        return nodes.catalog().derived().membership(passing.plan(), node);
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
