package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.reach.ReachSpec;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Plans the ends of paths, or the lengths of the shortest, as labels that spread from the starts. Starts that nothing tells
 * apart later are one search.
 *
 * <p>A step whose test fails adds one to a label's rank. An end so has a rank above 0 just if every path to it takes such
 * a step, and only then is the error raised.
 */
final class Reaching {
    private final DirectedHop walk;
    private final Catalog catalog;
    private final Node.Label label;
    private final Variable relationship;
    private final List<Variable> edge;
    private final Map<Variable, Expression> failing = new LinkedHashMap<>();
    private final boolean findsLengths;
    /** As {@link DirectedHop#comparedOrigin}, where it is the labels' rank. */
    private final @Nullable Variable origin;

    /** As {@link DirectedHop#aggregatedOrigin}, where it is an integer and so can be the labels' rank. */
    private final @Nullable Extreme extreme;

    private final boolean several;

    private Reaching(DirectedHop walk) {
        this.walk = walk;
        catalog = walk.matching().catalog();
        label = newLabel(catalog);
        relationship = catalog.fresh("", Type.RELATIONSHIP);
        edge = new ArrayList<>(List.of(catalog.fresh("from", Type.NODE), catalog.fresh("to", Type.NODE)));
        walk.tests().stream()
                .filter(test -> !Safety.isSafePredicate(test.predicate()))
                .forEach(test -> failing.put(
                        Objects.requireNonNull(test.condition().failure()),
                        EarlyTests.asBoolean(walk.at(test, relationship, edge.get(0), relationship, edge.get(1)))));
        findsLengths = walk.hop().isShortest() || walk.use() == PathUse.LEAST_LENGTH;
        boolean hasFreeRank =
                !findsLengths && failing.isEmpty() && walk.length().max() == Pattern.Length.UNBOUNDED;
        origin = hasFreeRank || (findsLengths && !walk.hop().isShortest())
                ? walk.comparedOrigin().orElse(null)
                : null;
        extreme = hasFreeRank && origin == null
                ? walk.aggregatedOrigin().filter(this::isInteger).orElse(null)
                : null;
        several = walk.hop().isShortest() || (origin == null && extreme == null && !walk.startsAreAlike());
    }

    private boolean isInteger(Extreme found) {
        return walk.matching()
                .graph()
                .typeOf((Expression.Property) found.property())
                .equals(Type.INTEGER);
    }

    static Node.Label newLabel(Catalog catalog) {
        return new Node.Label(
                catalog.fresh("reached", Type.NODE),
                catalog.fresh("start", Type.NODE),
                catalog.fresh("rank", Type.INTEGER),
                catalog.fresh("depth", Type.INTEGER));
    }

    static Optional<Part> plan(DirectedHop walk, Node.Found found) {
        return fits(walk) ? Optional.of(new Reaching(walk).plan(found)) : Optional.empty();
    }

    private static boolean fits(DirectedHop walk) {
        Pattern.Length length = walk.length();
        boolean isUnbounded = length.max() == Pattern.Length.UNBOUNDED;
        boolean fits = walk.hop().isShortest()
                ? walk.trail().selector() == Pattern.Selector.SHORTEST
                        && walk.use() != PathUse.TRAILS
                        && walk.whole().isEmpty()
                : walk.use().acceptsWalks()
                        && (length.min() == 0
                                || (length.min() == 1
                                        && (walk.direction() != Pattern.Direction.BOTH || walk.endsDiffer())));
        boolean mayFail = !walk.hop().isShortest()
                && walk.use() == PathUse.EXISTENCE
                && isUnbounded
                && !walk.hasTests(DirectedHop.Place.INNER_NODES);
        boolean canTest = !walk.hasTests(DirectedHop.Place.PAIRS)
                && walk.tests().stream()
                        .allMatch(test ->
                                walk.readsOnlyStep(test) && (mayFail || Safety.isSafePredicate(test.predicate())));
        return walk.matching().target().fast() && fits && canTest && length.min() <= length.max();
    }

    /** Where many starts lead to few nodes, as people do to their groups, each of those is searched from once. */
    static Optional<Part> planAfterFirstStep(DirectedHop walk, Node.Found found) {
        if (!fits(walk)
                || !walk.length().equals(new Pattern.Length(1, Pattern.Length.UNBOUNDED))
                || walk.direction() == Pattern.Direction.BOTH
                || walk.hasTests(DirectedHop.Place.INNER_NODES)) {
            return Optional.empty();
        }
        Reaching whole = new Reaching(walk);
        if (!whole.several || whole.findsLengths || !whole.failing.isEmpty()) {
            return Optional.empty();
        }
        Part stepped = walk.from().map(starts -> whole.firstStep(starts, whole.edges(test -> true)));
        return plan(walk.after(stepped, whole.edge.get(1)), found);
    }

    private Plan firstStep(Plan starts, Rows edges) {
        return new Joining(Node.Role.EXPAND, walk.details() + " first step")
                .on(List.of(walk.near()), edge.subList(0, 1), true)
                .sharedIf(isShared())
                .of(starts, edges.plan());
    }

    private boolean isShared() {
        return catalog.target().resident() && walk.tests().isEmpty();
    }

    private Part plan(Node.Found found) {
        Rows edges = edges(test -> true);
        Rows starts = walk.from().rows();
        Plan labels = extreme != null
                ? leadingLabels(extreme, edges)
                : origin != null
                        ? twoOrigins(ranked(new Read(origin)), edges)
                        : labels(
                                findsLengths ? ReachSpec.Mode.DISTANCES : ReachSpec.Mode.REACHABLE,
                                ranked(new Literal(0L)),
                                edges);
        labels = labels.let(found.end(), new Read(label.node()));
        labels = findsLengths ? labels.let(found.length(), new Read(label.depth())) : labels;
        labels = findsLengths && walk.length().min() > 0
                ? labels.filter(new Operate(Operation.GREATER, new Read(label.depth()), new Literal(0L)), 1)
                : labels;
        Plan ends = withFailures(labels, edges);
        Plan rows = several
                ? joinedBack(walk, ends, label, found)
                : ends.project(Maps.toMap(
                        starts.plan().outputs(),
                        variable -> isRank(variable) ? new Read(label.rank()) : Expression.NULL));
        return walk.arriving(VariableLength.withoutTrails(starts.with(rows), found), test -> true);
    }

    private boolean isRank(Variable column) {
        return column.equals(origin)
                || (extreme != null && catalog.columnsRead(extreme.property()).contains(column));
    }

    /** The distinct starts, with their ranks. */
    private Lowered ranked(Expression rank) {
        return ranked(walk.from().rows(), rank);
    }

    private Lowered ranked(Rows starts, Expression rank) {
        List<Variable> keys = Stream.concat(Stream.of(walk.near()), Expressions.variables(rank).stream())
                .distinct()
                .toList();
        return new Lowered(starts.with(starts.plan().distinct(keys, List.of())), rank);
    }

    private Plan twoOrigins(Lowered starts, Rows edges) {
        if (!findsLengths) {
            return Plan.union(
                    List.of(
                            labels(ReachSpec.Mode.FIRST_ORIGIN, starts, edges),
                            labels(ReachSpec.Mode.LAST_ORIGIN, starts, edges)),
                    label.all());
        }
        Node.Reach reach = reach(ReachSpec.Mode.NEAREST_ORIGIN);
        return new NearestOrigins(catalog, reach).two(seeds(reach, starts, edges), edges.plan());
    }

    /** The least rank wins, so the greatest value goes by its complement. Starts that lack the value are a search of their own. */
    private Plan leadingLabels(Extreme wanted, Rows edges) {
        Lowered value = Entities.lower(walk.from().rows(), wanted.property());
        UnaryOperator<Expression> turned =
                integer -> wanted.isGreatest() ? new Operate(Operation.SUBTRACT, new Literal(-1L), integer) : integer;
        Rows having = value.rows().filter(new Operate(Operation.IS_NOT_NULL, value.value()));
        Rows lacking = value.rows().with(value.rows().plan().filter(new Operate(Operation.IS_NULL, value.value()), 0));
        return Plan.union(
                List.of(
                        labels(ReachSpec.Mode.REACHABLE, ranked(having, turned.apply(value.value())), edges)
                                .let(label.rank(), turned.apply(new Read(label.rank()))),
                        labels(ReachSpec.Mode.REACHABLE, ranked(lacking, new Literal(0L)), edges)
                                .let(label.rank(), Expression.NULL)),
                label.all());
    }

    private Plan labels(ReachSpec.Mode mode, Lowered starts, Rows edges) {
        Node.Reach reach = reach(mode);
        return seeds(reach, starts, edges).reach(reach, edges.plan());
    }

    private Node.Reach reach(ReachSpec.Mode mode) {
        // A closed path begins with a step. Elsewhere the start may stand for itself, and is then dropped by a
        // condition.
        boolean takesFirstStep = !walk.hop().isShortest() && walk.length().min() == 1 && !walk.endsDiffer();
        return new Node.Reach(
                walk.details() + (findsLengths ? " distances" : "") + (several ? "" : " from all starts at once"),
                mode,
                several,
                !takesFirstStep,
                walk.length().max(),
                label,
                List.copyOf(edge),
                isShared());
    }

    static Plan joinedBack(DirectedHop walk, Plan ends, Node.Label label, Node.Found found) {
        Plan rows = new Joining(Node.Role.PATHS, "")
                .on(
                        walk.hasTarget() ? List.of(walk.near(), walk.far()) : List.of(walk.near()),
                        walk.hasTarget() ? List.of(label.search(), found.end()) : List.of(label.search()),
                        true)
                .of(walk.from().rows().plan(), ends);
        return walk.hasTarget()
                ? rows.keeping(Sets.difference(rows.outputs(), Set.of(found.end(), label.search())))
                : rows;
    }

    private Rows edges(Predicate<DirectedHop.Test> applies) {
        Rows edges = walk.edgesPassing(applies, relationship, edge.get(0), edge.get(1));
        if (failing.isEmpty()) {
            return edges;
        }
        for (Map.Entry<Variable, Expression> test : failing.entrySet()) {
            edges = Matching.withFailure(edges, test.getKey(), test.getValue());
        }
        Expression sound = Expressions.and(failing.keySet().stream()
                .<Expression>map(failure -> new Operate(Operation.IS_NULL, new Read(failure)))
                .toList());
        edge.add(catalog.fresh("failed", Type.INTEGER));
        return edges.let(edge.get(2), new Case(List.of(sound), List.of(new Literal(0L)), new Literal(1L)));
    }

    /** No test of inner nodes applies to the first step, so it is then taken here too. */
    private Plan seeds(Node.Reach reach, Lowered ranked, Rows edges) {
        Plan starts = ranked.rows().plan();
        boolean testsInnerNodes = walk.hasTests(DirectedHop.Place.INNER_NODES);
        List<Plan> seeds = new ArrayList<>();
        if (reach.seedsAreStarts()) {
            seeds.add(starts.project(labelOf(walk.near(), ranked.value(), 0)));
        }
        if (!reach.seedsAreStarts() || testsInnerNodes) {
            Rows first = testsInnerNodes ? edges(test -> test.place() == DirectedHop.Place.EACH_STEP) : edges;
            seeds.add(firstStep(starts, first)
                    .project(labelOf(edge.get(1), failing.isEmpty() ? ranked.value() : new Read(edge.get(2)), 1)));
        }
        return seeds.size() == 1 ? seeds.get(0) : Plan.union(seeds, label.all());
    }

    private Map<Variable, Expression> labelOf(Variable node, Expression rank, long depth) {
        return ImmutableMap.of(
                label.node(),
                new Read(node),
                label.search(),
                several ? new Read(walk.near()) : new Literal(0L),
                label.rank(),
                rank,
                label.depth(),
                new Literal(depth));
    }

    /** An end with a rank above 0 gets the failure of some step. */
    private Plan withFailures(Plan ends, Rows edges) {
        if (failing.isEmpty()) {
            return ends;
        }
        Map<Variable, Variable> examples = Maps.toMap(failing.keySet(), unused -> catalog.fresh("", Type.STORED));
        Plan some = edges.plan()
                .filter(new Operate(Operation.EQUAL, new Read(edge.get(2)), new Literal(1L)), 0)
                .aggregate(new Node.Aggregate(
                        List.of(),
                        List.of(),
                        examples.entrySet().stream()
                                .map(example -> new Node.Aggregation(
                                        example.getValue(),
                                        AggregateFunction.MIN,
                                        false,
                                        List.of(example.getKey()),
                                        List.of()))
                                .toList()));
        Plan sound = ends.filter(new Operate(Operation.EQUAL, new Read(label.rank()), new Literal(0L)), 1)
                .project(Maps.toMap(failing.keySet(), unused -> Expression.NULL));
        Plan failed = new Joining(Node.Role.JOIN, "a failing step")
                .of(ends.filter(new Operate(Operation.GREATER, new Read(label.rank()), new Literal(0L)), 0), some)
                .project(Maps.transformValues(examples, Read::new));
        return Plan.union(List.of(sound, failed), sound.outputs());
    }
}
