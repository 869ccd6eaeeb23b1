package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.DerivedFields;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Scans;
import org.flinkcypher.plan.rows.Target;

/**
 * One pattern to be matched after some rows: its smallest parts, and when a part can test a condition or merge its rows.
 *
 * <p>A relationship is seen only while both its ends exist, so a node is looked up only for its labels and fields.
 */
final class Matching {
    /** Rows that are not kept are worth merging if that leaves at most this share of them. */
    private static final double WORTH_MERGING = 0.5;

    private static final double MANY_AT_A_HUB = 100;

    private final Rows input;
    private final PatternGraph graph;
    private final Set<Condition> conditions;
    private final Demand demand;
    private final boolean isLast;
    private final Set<Variable> wanted = new LinkedHashSet<>();
    private final Set<Variable> relations = new LinkedHashSet<>();
    private final Map<Variable, Part> scans = new HashMap<>();

    /** @param isLast whether a part that covers everything has only matches, and so may raise errors */
    Matching(Rows input, PatternGraph graph, Collection<Condition> conditions, Demand demand, boolean isLast) {
        this.input = input;
        this.graph = graph;
        this.conditions = ImmutableSet.copyOf(conditions);
        this.demand = demand;
        this.isLast = isLast;
        demand.nearest().forEach(expression -> wanted.addAll(catalog().columnsRead(expression)));
        Set<Variable> fieldsRead = Stream.concat(
                        wanted.stream(), conditions.stream().flatMap(condition -> condition.columns().stream()))
                .filter(column -> !catalog().owner(column).equals(column))
                .map(catalog()::owner)
                .collect(Collectors.toSet());
        wanted.addAll(input.nesting().keys());
        input.order().keys().forEach(key -> wanted.add(key.variable()));
        if (!input.isUnit()) {
            relations.add(Part.INPUT);
        }
        graph.hops().forEach(hop -> relations.add(hop.variable()));
        graph.nodes().stream()
                .filter(node -> !input.has(node)
                        && (fieldsRead.contains(node)
                                || !graph.isCertain(node)
                                || graph.hopsAt(node).noneMatch(Hop::isSingle)))
                .forEach(relations::add);
    }

    Rows input() {
        return input;
    }

    PatternGraph graph() {
        return graph;
    }

    Set<Condition> conditions() {
        return conditions;
    }

    Demand demand() {
        return demand;
    }

    Catalog catalog() {
        return input.catalog();
    }

    Target target() {
        return input.target();
    }

    /** All that a whole plan covers. */
    Set<Variable> relations() {
        return relations;
    }

    double cost(Part part) {
        return part.rows().costOver(input);
    }

    Part cheapest(Stream<Part> ways) {
        return ways.min(Comparator.comparingDouble(this::cost)).orElseThrow();
    }

    /** The rows of the earlier clauses, which may be the one empty row. */
    Part earlierRows() {
        return new Part(input.isUnit() ? Set.of() : Set.of(Part.INPUT), input, conditions, false);
    }

    Part nodes(Variable node) {
        return scans.computeIfAbsent(
                node, unused -> scan(node, Scans.nodes(catalog(), node, graph.tables(node), graph.labels(node))));
    }

    /** A single hop's relationships. */
    Part edges(Hop hop) {
        return scans.computeIfAbsent(hop.variable(), unused -> {
            Variable end = hop.left().equals(hop.right()) ? catalog().fresh("", Type.NODE) : hop.right();
            Rows edges = Scans.edges(
                    catalog(), hop.variable(), hop.types(), graph.ways(hop, hop.left()), hop.left(), end, true);
            edges = end.equals(hop.right())
                    ? edges
                    : edges.filter(new Operate(Operation.EQUAL, new Read(hop.left()), new Read(end)));
            return scan(
                    hop.variable(),
                    edges.with(edges.facts()
                            .withTables(hop.left(), graph.tables(hop.left()))
                            .withTables(hop.right(), graph.tables(hop.right()))));
        });
    }

    /** An element's rows bring its derived fields along, as they do the stored ones. */
    private Part scan(Variable element, Rows stored) {
        List<Operate> derived = conditions.stream()
                .flatMap(condition -> DerivedFields.readsIn(condition.test()).stream())
                .filter(read -> DerivedFields.elementOf(read).equals(element))
                .toList();
        Rows rows = stored;
        for (Operate read : derived) {
            rows = Entities.lower(rows, read).rows();
        }
        return new Part(relations.contains(element) ? Set.of(element) : Set.of(), rows, conditions, derived.isEmpty());
    }

    /** The part with every condition applied that it can test. */
    Part filtered(Part part) {
        List<Condition> ready = ready(part);
        if (ready.isEmpty()) {
            return part;
        }
        return noteFailures(
                part.having(ready, Entities.lower(part.rows(), mayHold(ready)).asFilter()), ready);
    }

    /** A whole plan leaves the conditions that can fail to its clause, which has more to say of their errors. */
    List<Condition> ready(Part part) {
        boolean isWhole = part.covered().containsAll(relations);
        return part.pending().stream()
                .filter(condition -> canTest(part, condition)
                        && !(isWhole && (condition.isImplied() || (isLast && condition.failure() != null))))
                .toList();
    }

    /**
     * Those that the join which makes some pairs can test itself. It can look up a node's field for its left rows. Of its right rows
     * it has only the columns that it adds.
     */
    List<Condition> readyInJoin(Part pairs, Part left, Part right) {
        return ready(pairs).stream()
                .filter(condition -> condition.columns().stream()
                        .allMatch(column ->
                                left.has(catalog().owner(column)) || (right.has(column) && pairs.has(column))))
                .toList();
    }

    boolean canTest(Part part, Condition condition) {
        return condition.isMovable()
                && condition.variables().stream().allMatch(part::has)
                && condition.columns().stream().allMatch(column -> offers(part, column));
    }

    /** Whether the part has a variable or, if it is a node's field, has covered that node. */
    boolean offers(Part part, Variable column) {
        Variable owner = catalog().owner(column);
        return owner.equals(column)
                || (part.has(owner)
                        && (input.has(owner)
                                ? part.covers(Part.INPUT)
                                : !relations.contains(owner) || part.covers(owner)));
    }

    static Expression mayHold(List<Condition> conditions) {
        return Expressions.and(conditions.stream()
                .map(condition -> EarlyTests.mayHold(condition.test()))
                .toList());
    }

    /** Gives the rows the failures of conditions that they have just passed. */
    Part noteFailures(Part part, List<Condition> applied) {
        return part.with(withFailures(part.rows(), applied));
    }

    static Rows withFailures(Rows passed, List<Condition> applied) {
        Rows rows = passed;
        for (Condition condition : applied) {
            Variable failure = condition.failure();
            if (failure != null) {
                rows = withFailure(rows, failure, EarlyTests.asBoolean(condition.test()));
            }
        }
        return rows;
    }

    static Rows withFailure(Rows rows, Variable failure, Expression attempted) {
        Lowered lowered = Entities.lower(rows, attempted);
        List<Variable> nodes = Expressions.variables(attempted).stream()
                .filter(variable -> variable.type().kind() == Type.Kind.NODE
                        && rows.catalog().isId(variable))
                .toList();
        return lowered.rows().let(failure, EarlyTests.failureOf(lowered.value(), nodes));
    }

    /**
     * The part with those rows merged that differ in nothing that is read later. Done after each join, this counts the
     * matches of a tree from its leaves inwards, and never lists them.
     */
    Part merged(Part whole) {
        Part part = Witnesses.few(this, whole);
        List<Variable> read = likelyRead(part);
        List<Variable> boundary = graph.nodes().stream()
                .filter(node -> part.has(node) && isOnBoundary(part, node))
                .toList();
        boolean dropsNode = graph.nodes().stream().anyMatch(node -> part.has(node) && !read.contains(node));
        if (!target().fast() || catalog().usage().isRandom() || boundary.isEmpty() || !dropsNode) {
            return part;
        }
        Plan plan = part.rows().plan();
        boolean changes = part.rows().estimate().changes() > 0;
        // Where only existence matters, a hub's changing count must not replay all the rows that meet it.
        Part merged = part.with(part.rows()
                .with(
                        demand.use() == Demand.Use.SET && !(part.isBare() && !changes)
                                ? plan.distinct(new Node.Distinct(boundary.subList(0, 1), read))
                                : plan.merge(new Node.Merge(boundary.get(0), read))));
        // However few rows merge, those at a hub would each go on along all its relationships.
        boolean sparesHubs = read.size() == 1 && (changes || leavesHubs(part, boundary.get(0)));
        return merged.size() <= WORTH_MERGING * part.size() || sparesHubs ? merged : part;
    }

    private boolean leavesHubs(Part part, Variable node) {
        return part.rows().estimate().rowsAtHubs(node) > MANY_AT_A_HUB
                && graph.hopsAt(node).anyMatch(hop -> !part.covers(hop.variable()));
    }

    /** The part with only the sums or the extremes of its values, if nothing else of them matters. */
    Optional<Part> aggregatedEarly(Part part) {
        if (!target().fast() || catalog().usage().isRandom()) {
            return Optional.empty();
        }
        return demand.use() == Demand.Use.SET ? Witnesses.extremes(this, part) : EarlySums.of(this, part);
    }

    /** The part's variables that the rest of the pattern, or of the query, is expected to read. */
    List<Variable> likelyRead(Part part) {
        Set<Variable> read = new LinkedHashSet<>();
        graph.nodes().stream().filter(node -> isOnBoundary(part, node)).forEach(read::add);
        Stream.concat(wanted.stream(), part.pending().stream().flatMap(condition -> condition.columns().stream()))
                .forEach(
                        column -> read.add(part.has(column) ? column : catalog().owner(column)));
        return read.stream().filter(part::has).toList();
    }

    /** Whether a node also belongs to something that the part does not cover. */
    boolean isOnBoundary(Part part, Variable node) {
        return (input.has(node) ? !part.covers(Part.INPUT) : relations.contains(node) && !part.covers(node))
                || graph.hopsAt(node).anyMatch(hop -> !part.covers(hop.variable()));
    }
}
