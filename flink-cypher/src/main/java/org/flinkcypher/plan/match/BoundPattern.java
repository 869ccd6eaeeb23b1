package org.flinkcypher.plan.match;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;
import org.jspecify.annotations.Nullable;

/** The patterns of a {@code MATCH} as one graph, and the earlier rows made ready for the variables that it matches again. */
final class BoundPattern {
    private final Clause.Match match;
    private final Catalog catalog;
    private final List<Expression> conditions;
    private final Map<Variable, LabelTest> labels = new LinkedHashMap<>();
    private final Map<Variable, Variable> nodeIds = new HashMap<>();
    /** For each pattern. */
    private final List<List<Hop>> hops = new ArrayList<>();

    private final PatternGraph graph;
    private Rows input;

    BoundPattern(Rows earlier, Clause.Match match) {
        this.match = match;
        input = earlier;
        catalog = earlier.catalog();
        conditions = new ArrayList<>(Expressions.conjuncts(match.where()));
        match.patterns().forEach(this::add);
        graph = new PatternGraph(
                input, labels, hops.stream().flatMap(List::stream).toList());
        labels.forEach((node, test) -> {
            if (input.has(node)) {
                input = input.withoutNull(node);
                input = test.equals(LabelTest.NONE)
                        ? input
                        : Entities.lower(input, new HasLabels(new Read(node), test))
                                .asFilter();
            }
        });
    }

    Rows input() {
        return input;
    }

    PatternGraph graph() {
        return graph;
    }

    List<Expression> conditions() {
        return conditions;
    }

    /** A path that is read needs all its elements, and one that is measured needs its hops' lengths. */
    Demand withPaths(Demand demand) {
        Stream<Variable> elements = match.patterns().stream()
                .filter(pattern -> isBuilt(pattern, demand))
                .flatMap(pattern -> pattern.variables().stream().filter(variable -> !variable.equals(pattern.path())));
        Stream<Variable> lengths = graph.hops().stream()
                .flatMap(hop -> Stream.ofNullable(hop.trail()))
                .filter(trail -> trail.path() != null && catalog.usage().lengthReads(trail.path()) > 0)
                .map(Hop.Trail::hops);
        return demand.and(
                Stream.concat(elements, lengths).<Expression>map(Read::new).toList());
    }

    private boolean isBuilt(Pattern pattern, Demand demand) {
        Variable path = pattern.path();
        if (path == null || (demand.use() != Demand.Use.ROWS && catalog.usage().isOnlyMeasured(path))) {
            return false;
        }
        Hop.Trail trail = pattern.hops().size() == 1
                ? hops.get(match.patterns().indexOf(pattern)).get(0).trail()
                : null;
        boolean isTested = Expressions.conjuncts(match.where()).stream()
                .anyMatch(test -> Expressions.variables(test).contains(path)
                        && (trail == null || !trail.conditions().holdsStepByStep(test)));
        return isTested
                || demand.nearest().stream().anyMatch(later -> readsElements(later, path))
                || (demand.aggregations().isEmpty() && demand.read().contains(path));
    }

    private static boolean readsElements(Expression expression, Variable path) {
        return Expressions.variables(expression).contains(path)
                && !expression.equals(new Expression.Call("length", new Read(path)));
    }

    Rows buildPaths(Rows matches) {
        Rows rows = matches;
        for (int i = 0; i < hops.size(); i++) {
            Variable path = match.patterns().get(i).path();
            if (path != null) {
                rows = buildPath(
                        rows, path, match.patterns().get(i).nodes().get(0).variable(), hops.get(i));
            }
        }
        return rows;
    }

    private void add(Pattern pattern) {
        pattern.nodes().forEach(node -> labels.merge(id(node.variable()), node.labels(), LabelTest::both));
        List<Hop> own = new ArrayList<>();
        hops.add(own);
        for (int i = 0; i < pattern.hops().size(); i++) {
            Pattern.Hop hop = pattern.hops().get(i);
            Variable left = id(pattern.nodes().get(i).variable());
            Variable right = id(pattern.nodes().get(i + 1).variable());
            Variable variable = unbound(hop, left, right);
            own.add(new Hop(
                    variable,
                    left,
                    right,
                    hop.types(),
                    hop.direction(),
                    trail(pattern, hop, variable),
                    pattern.scope()));
        }
    }

    /** A node that is bound as a value is matched by its id. */
    private Variable id(Variable node) {
        if (!input.has(node) || catalog.isId(node)) {
            return node;
        }
        return nodeIds.computeIfAbsent(node, unused -> {
            Variable id = catalog.fresh(node.name(), Type.NODE);
            input = Entities.let(input.awaitingCallers(), id, new Read(node));
            return id;
        });
    }

    /** A hop whose variable is already bound is matched afresh, and must come out the same. */
    private Variable unbound(Pattern.Hop hop, Variable left, Variable right) {
        Variable bound = hop.variable();
        if (!input.has(bound)
                && hops.stream()
                        .flatMap(List::stream)
                        .noneMatch(other -> other.variable().equals(bound))) {
            return bound;
        }
        Variable again = catalog.fresh("", hop.length() == null ? Type.RELATIONSHIP : Type.listOf(Type.RELATIONSHIP));
        conditions.add(new Operate(Operation.EQUAL, new Read(again), new Read(bound)));
        if (hop.length() == null && input.has(bound) && !input.has(left) && !input.has(right)) {
            startFromEnds(bound, hop.direction(), left);
        }
        return again;
    }

    private void startFromEnds(Variable relationship, Pattern.Direction direction, Variable left) {
        Expression start = new Operate(Operation.START_ID, new Read(relationship));
        Expression end = new Operate(Operation.END_ID, new Read(relationship));
        Expression otherEnd =
                new Case(List.of(new Operate(Operation.EQUAL, start, end)), List.of(Expression.NULL), end);
        List<Expression> ends = switch (direction) {
            case OUT -> List.of(start);
            case IN -> List.of(end);
            case BOTH -> List.of(start, otherEnd);
        };
        Rows.Named list = Entities.lower(input.awaitingCallers(), new Operate(Operation.LIST, ends))
                .named("");
        input = list.rows().with(list.rows().plan().unwind(list.variable(), left, catalog.fresh("", Type.INTEGER)));
    }

    private Hop.@Nullable Trail trail(Pattern pattern, Pattern.Hop hop, Variable relationships) {
        Pattern.Length length = hop.length();
        return length == null
                ? null
                : new Hop.Trail(
                        length,
                        pattern.selector(),
                        new PathConditions(pattern, hop, catalog.variables()),
                        pattern.path(),
                        catalog.fresh("ids", Type.listOf(Type.INTEGER)),
                        catalog.fresh("nodes", Type.listOf(Type.NODE)),
                        catalog.length(relationships));
    }

    private Rows buildPath(Rows matches, Variable path, Variable first, List<Hop> steps) {
        Expression nodes = single(nodeIds.getOrDefault(first, first));
        Expression relationships = new Literal(List.of());
        Expression length = new Literal(0L);
        for (Hop hop : steps) {
            Hop.Trail trail = hop.trail();
            nodes = plus(nodes, trail == null ? single(hop.right()) : new Read(trail.nodes()));
            relationships = plus(relationships, trail == null ? single(hop.variable()) : new Read(hop.variable()));
            length = plus(length, trail == null ? new Literal(1L) : new Read(trail.hops()));
        }
        Rows rows = Entities.let(matches, path, new Operate(Operation.PATH, nodes, relationships))
                .let(catalog.length(path), length);
        return rows.with(rows.facts().withNonNull(List.of(path)));
    }

    private static Expression single(Variable entity) {
        return new Operate(Operation.LIST, new Read(entity));
    }

    private static Expression plus(Expression left, Expression right) {
        return new Operate(Operation.ADD, left, right);
    }
}
