package org.flinkcypher.plan.match;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Folds;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Scans;
import org.jspecify.annotations.Nullable;

/**
 * A variable-length hop as it is followed from one end, with the conditions that can prune it.
 *
 * @param from the rows at the near end, which have met what the conditions ask of that node
 * @param whole for a shortest path from the left end, conditions that read the path or its relationships
 */
record DirectedHop(
        Matching matching,
        Part from,
        Hop hop,
        Variable near,
        List<Test> tests,
        List<Expression> whole,
        PathUse use,
        @Nullable Representative representative) {

    private static final double FEW_STARTS = 4;

    /** Where a test is made. */
    enum Place {
        EACH_STEP,
        /** At each step but the first, which it compares with {@code previous}, the one just before. */
        PAIRS,
        /** Of the node that each step but the first leaves. */
        INNER_NODES
    }

    /**
     * What a condition asks of each step, in the variables of the trail's {@link PathConditions}.
     *
     * @param suffices whether the condition holds once this does at every step
     */
    record Test(Condition condition, Expression predicate, Place place, boolean suffices) {}

    /**
     * A column of the starts that {@link Representatives} has added.
     *
     * @param partsEnds whether its condition rules out the paths that return to their start
     */
    record Representative(Variable origin, boolean partsEnds) {}

    static DirectedHop of(Matching matching, Part part, Hop hop, Variable near) {
        Hop.Trail trail = Objects.requireNonNull(hop.trail());
        PathConditions path = trail.conditions();
        List<Test> tests = new ArrayList<>();
        List<Expression> whole = new ArrayList<>();
        List<Condition> settled = new ArrayList<>();
        Rows rows = part.rows();
        for (Condition condition : part.pending().stream()
                .filter(pending -> path.isReadBy(pending.test()))
                .toList()) {
            Optional<PathConditions.Step> step = path.forEachStep(condition.test(), part::has);
            Optional<Expression> pair = path.forEachPair(condition.test(), part::has);
            Optional<Expression> inner = path.forEachInnerNode(condition.test());
            if (step.isPresent()) {
                Expression predicate = step.get().predicate();
                boolean ofNodes = step.get().ofNodes();
                Map<Variable, Read> turned =
                        Map.of(path.origin(), new Read(path.node()), path.node(), new Read(path.origin()));
                tests.add(new Test(
                        condition,
                        ofNodes || near.equals(hop.left()) ? predicate : Expressions.substitute(predicate, turned),
                        Place.EACH_STEP,
                        step.get().suffices() && !(ofNodes && !Safety.isSafePredicate(predicate))));
                if (ofNodes) {
                    rows = Entities.lower(
                                    rows,
                                    EarlyTests.mayHold(
                                            Expressions.substitute(predicate, Map.of(path.node(), new Read(near)))))
                            .asFilter();
                }
            } else if (pair.isPresent()) {
                Map<Variable, Read> swap = Map.of(
                        path.previous(), new Read(path.relationship()), path.relationship(), new Read(path.previous()));
                tests.add(new Test(
                        condition,
                        near.equals(hop.left()) ? pair.get() : Expressions.substitute(pair.get(), swap),
                        Place.PAIRS,
                        true));
            } else if (inner.isPresent() && (!hop.isShortest() || mayPassTarget(part, path))) {
                tests.add(new Test(condition, inner.get(), Place.INNER_NODES, true));
            } else if (inner.isPresent() && part.has(hop.far(near))) {
                // Otherwise a shortest path meets its target only at its end.
                Expression arrives = new Operate(Operation.EQUAL, new Read(path.node()), new Read(hop.far(near)));
                tests.add(new Test(
                        condition,
                        new Operate(
                                Operation.OR,
                                arrives,
                                Expressions.substitute(inner.get(), Map.of(path.origin(), new Read(path.node())))),
                        Place.EACH_STEP,
                        true));
            } else if (hop.isShortest() && path.needsWholePath(condition.test(), part::has)) {
                settled.add(condition);
                whole.add(condition.test());
            }
        }
        return new DirectedHop(
                matching,
                part.having(settled, rows),
                hop,
                near,
                tests,
                whole,
                PathUse.of(matching, part, hop, tests),
                null);
    }

    /** Whether a condition on a whole shortest path can send it through its target, and round again. */
    private static boolean mayPassTarget(Part part, PathConditions path) {
        return part.pending().stream()
                .map(Condition::test)
                .anyMatch(test -> path.needsWholePath(test, part::has)
                        && path.forEachInnerNode(test).isEmpty());
    }

    DirectedHop startingAt(Part starts) {
        return new DirectedHop(matching, starts, hop, near, tests, whole, use, representative);
    }

    /** The rest of an unbounded walk, from rows that have taken its first step to a node. */
    DirectedHop after(Part stepped, Variable node) {
        Hop.Trail whole = trail();
        Hop.Trail rest = new Hop.Trail(
                new Pattern.Length(0, Pattern.Length.UNBOUNDED),
                whole.selector(),
                whole.conditions(),
                whole.path(),
                whole.ids(),
                whole.nodes(),
                whole.hops());
        return new DirectedHop(
                matching,
                stepped,
                new Hop(hop.variable(), node, far(), hop.types(), direction(), rest, hop.scope()),
                node,
                tests,
                List.of(),
                use,
                null);
    }

    DirectedHop representedBy(Representative column) {
        return new DirectedHop(matching, from, hop, near, tests, whole, use, column);
    }

    Hop.Trail trail() {
        return Objects.requireNonNull(hop.trail());
    }

    Pattern.Length length() {
        return trail().length();
    }

    Variable far() {
        return hop.far(near);
    }

    boolean hasTarget() {
        return from.has(far());
    }

    Pattern.Direction direction() {
        return hop.directionFrom(near);
    }

    String details() {
        return matching.graph().describe(hop, near);
    }

    /** Whether a test reads one step and nothing else, so that it can filter the relationships once for all paths. */
    boolean readsOnlyStep(Test test) {
        return Set.of(
                        trail().conditions().origin(),
                        trail().conditions().relationship(),
                        trail().conditions().node())
                .containsAll(Expressions.variables(test.predicate()));
    }

    /** Whether a test needs to know what came before a step. */
    boolean testsPairs() {
        return hasTests(Place.PAIRS) || hasTests(Place.INNER_NODES);
    }

    boolean hasTests(Place place) {
        return tests.stream().anyMatch(test -> test.place() == place);
    }

    /** Whether a condition rules out the paths that return to their start. */
    boolean endsDiffer() {
        return (representative != null && representative.partsEnds())
                || from.pending().stream().anyMatch(this::keepsEndsApart);
    }

    private boolean keepsEndsApart(Condition condition) {
        return condition.tellsTwoApart()
                && condition.variables().containsAll(List.of(near, far()))
                && !near.equals(far());
    }

    /** The order of its steps, if walks may stand for trails. */
    Optional<StepOrder> order() {
        return StepOrder.of(hop, trail(), tests).filter(unused -> use.acceptsWalks());
    }

    /** Whether every test but that of its order reads one step, and cannot fail. */
    boolean testsStepsAlone() {
        return tests.stream()
                .allMatch(test -> test.place() == Place.PAIRS
                        || (readsOnlyStep(test) && Safety.isSafePredicate(test.predicate())));
    }

    /** The nodes and relationships that tell the starts apart, if nothing else does. */
    Optional<List<Variable>> idsReadOfStarts() {
        Catalog catalog = matching.catalog();
        List<Variable> read = Stream.concat(
                        readOfStarts(List.of()).stream(), hasTarget() ? Stream.of(far()) : Stream.empty())
                .map(catalog::owner)
                .distinct()
                .sorted(Comparator.comparingInt(Variable::id))
                .toList();
        return read.stream().allMatch(id -> catalog.isId(id) && from.has(id)) ? Optional.of(read) : Optional.empty();
    }

    boolean hasManyStarts() {
        return from.rows().estimate().rows() > FEW_STARTS;
    }

    /** Whether nothing reads any variable of the starts. */
    boolean startsAreAlike() {
        return startsAreAlike(List.of());
    }

    /**
     * A node or relationship of the starts, if all that is asked of them is that it differs from a later one. Two such origins for
     * each end then do for all.
     */
    Optional<Variable> comparedOrigin() {
        if (representative != null) {
            return Optional.of(representative.origin());
        }
        return from.pending().stream()
                .filter(condition -> condition.tellsTwoApart()
                        && condition.variables().stream().filter(from::has).count() == 1)
                .findFirst()
                .flatMap(condition -> condition.variables().stream()
                        .filter(origin -> from.has(origin)
                                && readsOnlyOrigin(
                                        origin,
                                        from.pending().stream()
                                                .filter(same -> same.tellsTwoApart()
                                                        && same.variables().equals(condition.variables()))
                                                .toList()))
                        .findAny());
    }

    /** A property of the near node, if all that is read of many starts is its greatest or its least value. */
    Optional<Extreme> aggregatedOrigin() {
        Part arrived = arriving(from.rows(), test -> true);
        Set<Extreme> extremes = hasManyStarts() && matching.catalog().isId(near)
                ? Extreme.of(matching, arrived, Set.of(near))
                : Set.of();
        return extremes.stream()
                .filter(extreme -> extremes.size() == 1
                        && arrived.pending().stream()
                                .noneMatch(condition -> condition.variables().contains(near))
                        && !matching.isOnBoundary(arrived, near)
                        && matching.input().order().keys().stream().noneMatch(key -> from.has(key.variable()))
                        && !matching.input().nesting().keyRows().outputs().contains(near)
                        && readOfStarts(List.of()).stream()
                                .allMatch(read -> matching.catalog().owner(read).equals(near))
                        && !hasTarget())
                .findAny();
    }

    /** Whether there are many starts, of which nothing is read but what some conditions ask of one node or relationship. */
    boolean readsOnlyOrigin(Variable origin, List<Condition> asking) {
        return hasManyStarts()
                && matching.catalog().isId(origin)
                && from.rows().facts().isNonNull(origin)
                && startsAreAlike(asking);
    }

    private boolean startsAreAlike(List<Condition> ignored) {
        return !hasTarget() && readOfStarts(ignored).isEmpty();
    }

    private Set<Variable> readOfStarts(List<Condition> ignored) {
        Part arrived = arriving(from.rows(), test -> true);
        Part after = arrived.having(ignored, arrived.rows());
        Set<Variable> read = new HashSet<>(matching.demand().read());
        after.pending().forEach(condition -> read.addAll(condition.variables()));
        matching.conditions()
                .forEach(condition ->
                        read.addAll(Stream.ofNullable(condition.failure()).toList()));
        read.addAll(matching.input().nesting().keyRows().outputs());
        read.addAll(matching.likelyRead(after));
        return Sets.intersection(read, from.rows().plan().outputs());
    }

    boolean readsOrigin(Test test) {
        return Expressions.variables(test.predicate())
                .contains(trail().conditions().origin());
    }

    /** The folds of {@code allReduce} over the relationships, which can be taken along if the walk follows their order. */
    List<Reduce> folds() {
        return from.pending().stream()
                .filter(condition -> near.equals(hop.left())
                        && condition.isMovable()
                        && Folds.listOf(condition.test()).equals(Optional.of(hop.variable()))
                        && condition.variables().stream()
                                .allMatch(read -> read.equals(hop.variable()) || from.has(read)))
                .flatMap(condition -> Folds.of(condition.test()).stream())
                .toList();
    }

    /** A test's predicate for a step that has these variables. */
    Expression at(Test test, Variable previous, Variable origin, Variable relationship, Variable node) {
        PathConditions path = trail().conditions();
        return Expressions.substitute(
                test.predicate(),
                Map.of(
                        path.previous(),
                        new Read(previous),
                        path.origin(),
                        new Read(origin),
                        path.relationship(),
                        new Read(relationship),
                        path.node(),
                        new Read(node)));
    }

    /** The relationships that the walk can take, between two new variables. */
    Rows edges(Variable relationship, Variable start, Variable end, boolean loopsOnce) {
        return Scans.edges(
                matching.catalog(),
                relationship,
                hop.types(),
                matching.target().tables().ways(hop.types(), direction()),
                start,
                end,
                loopsOnce);
    }

    /** Those that pass some of the tests, or on which they fail. */
    Rows edgesPassing(Predicate<Test> applies, Variable relationship, Variable start, Variable end) {
        Rows edges = edges(relationship, start, end, false);
        for (Test test : tests.stream().filter(applies).toList()) {
            edges = Entities.lower(edges, EarlyTests.mayHold(at(test, relationship, start, relationship, end)))
                    .asFilter();
        }
        return edges;
    }

    /** The part after the walk, given its rows and which tests it has settled. */
    Part arriving(Rows rows, Predicate<Test> settles) {
        return from.covering(hop.variable(), rows)
                .having(
                        tests.stream()
                                .filter(Test::suffices)
                                .filter(settles)
                                .map(Test::condition)
                                .toList(),
                        rows.with(rows.facts().withNonNull(List.of(far()))));
    }
}
