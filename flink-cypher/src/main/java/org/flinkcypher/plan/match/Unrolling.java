package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;

/**
 * Plans a bounded length as a chain of single hops, and the union of those prefixes that are long enough.
 *
 * <p>Where only the ends matter, a trail needs only its first {@code min} relationships kept apart from the rest: any walk
 * that goes on without them can be cut down to a trail. So rows are made distinct after each further hop, and no paths are
 * enumerated.
 */
final class Unrolling {
    private final DirectedHop walk;
    private final Catalog catalog;
    private final Node.Found found;
    private final List<Variable> relationships = new ArrayList<>();
    private final List<Variable> nodes = new ArrayList<>();
    private final Differences known = new Differences();
    /** For each condition that can fail, its first failure on the way so far. */
    private final Map<Variable, Expression> failures = new LinkedHashMap<>();

    /** The value of each fold so far. */
    private final Map<Reduce, Expression> folds = new LinkedHashMap<>();

    private Rows rows;

    private Unrolling(DirectedHop walk, Node.Found found) {
        this.walk = walk;
        this.found = found;
        rows = walk.from().rows();
        catalog = rows.catalog();
        walk.folds().forEach(fold -> folds.put(fold, fold.initial()));
        walk.tests().stream()
                .filter(test -> test.suffices() && !Safety.isSafePredicate(test.predicate()))
                .forEach(test ->
                        failures.put(Objects.requireNonNull(test.condition().failure()), Expression.NULL));
    }

    static Part plan(DirectedHop walk, Node.Found found) {
        return new Unrolling(walk, found).plan();
    }

    private Part plan() {
        Pattern.Length length = walk.length();
        Rows start = rows;
        List<Plan> prefixes = new ArrayList<>();
        for (int hops = 0; hops <= length.max(); hops++) {
            if (hops > 0) {
                extend(walk.hasTarget() && hops == length.max());
            }
            if (hops > 0 && hops < length.max() && walk.order().isPresent()) {
                keepFirstArrivals(walk.order().get());
            } else if (walk.use().acceptsWalks() && hops >= Math.max(1, length.min()) && hops < length.max()) {
                thinWalks(hops);
            }
            if (hops >= length.min()) {
                prefixes.add(prefix());
            }
        }
        Plan all = Plan.union(
                prefixes,
                ImmutableList.copyOf(Iterables.concat(
                        start.plan().outputs(),
                        walk.use().acceptsWalks() ? List.of(found.end(), found.length()) : found.all(),
                        failures.keySet())));
        Rows paths = VariableLength.withoutTrails(start.with(all), found);
        return walk.arriving(
                walk.hasTarget()
                        ? paths.filter(new Operate(Operation.EQUAL, new Read(found.end()), new Read(walk.far())))
                        : paths,
                test -> true);
    }

    /** @param arrives whether the step is the last, and so only searches for the target */
    private void extend(boolean arrives) {
        Variable relationship = catalog.fresh("", Type.RELATIONSHIP);
        Variable next = arrives ? walk.far() : catalog.fresh("", Type.NODE);
        List<Condition> conditions = new ArrayList<>();
        Map<Variable, LabelTest> labels = new LinkedHashMap<>(Map.of(current(), LabelTest.NONE));
        labels.put(next, LabelTest.NONE);

        Map<Variable, Expression> newFailures = new LinkedHashMap<>();
        for (DirectedHop.Test test : walk.tests()) {
            if (test.place() == DirectedHop.Place.EACH_STEP || !relationships.isEmpty()) {
                Expression predicate = walk.at(
                        test,
                        relationships.isEmpty() ? relationship : relationships.get(relationships.size() - 1),
                        current(),
                        relationship,
                        next);
                for (Expression conjunct : Expressions.conjuncts(predicate)) {
                    // As part of the pattern, a label that the tables guarantee costs no lookup.
                    if (conjunct instanceof HasLabels label
                            && label.target().equals(new Read(next))
                            && !rows.has(next)) {
                        labels.merge(next, label.test(), LabelTest::both);
                    } else {
                        conditions.add(Condition.of(catalog, EarlyTests.mayHold(conjunct)));
                    }
                }
                if (failures.containsKey(test.condition().failure())) {
                    newFailures.put(Objects.requireNonNull(test.condition().failure()), predicate);
                }
            }
        }
        known.addAll(conditions);
        keptApart().stream()
                .filter(earlier -> !known.keepApart(earlier, relationship))
                .forEach(earlier -> conditions.add(Condition.of(
                        catalog, new Operate(Operation.NOT_EQUAL, new Read(earlier), new Read(relationship)))));
        PatternGraph step = new PatternGraph(
                rows,
                labels,
                List.of(Hop.single(relationship, current(), next, walk.hop().types(), walk.direction())));
        Bounds.windows(conditions, step).forEach(window -> conditions.add(Condition.implied(catalog, window)));
        rows = JoinSearch.cheapest(new Matching(
                        rows, step, conditions, Demand.of(Demand.Use.ROWS, List.of(current(), next)), false))
                .rows();
        newFailures.forEach((failure, attempted) -> {
            Variable here = catalog.fresh("", Type.STORED);
            Rows.Named first = Matching.withFailure(rows, here, EarlyTests.asBoolean(attempted))
                    .name(
                            new Expression.Call(
                                    "coalesce", Objects.requireNonNull(failures.get(failure)), new Read(here)),
                            "");
            rows = first.rows();
            failures.put(failure, new Read(first.variable()));
        });
        folds.replaceAll((fold, value) -> foldIn(fold, value, relationship));
        relationships.add(relationship);
        nodes.add(next);
    }

    /** Drops the rows that a fold has ruled out. Its condition is tested again on whole paths, and raises any error there. */
    private Expression foldIn(Reduce fold, Expression value, Variable relationship) {
        Expression step = Expressions.substitute(
                fold.step(), Map.of(fold.accumulator(), value, fold.item(), new Read(relationship)));
        Rows.Named next = Entities.lower(rows, new Operate(Operation.TRY, step, new Literal(List.of(false, true))))
                .named("fold");
        rows = next.rows().filter(new Operate(Operation.ALL_REDUCE, new Read(next.variable())));
        return new Read(next.variable());
    }

    private Variable current() {
        return nodes.isEmpty() ? walk.near() : nodes.get(nodes.size() - 1);
    }

    private List<Variable> keptApart() {
        int min = walk.length().min();
        if (!walk.use().acceptsWalks()) {
            return relationships;
        }
        if (walk.order().isPresent()) {
            return List.of();
        }
        // A directed walk that returns to its start holds a cycle through it; an undirected one may just turn back.
        boolean needsNone = min == 1 && (walk.direction() != Pattern.Direction.BOTH || walk.endsDiffer());
        return relationships.subList(0, needsNone ? 0 : Math.min(min, relationships.size()));
    }

    /** From starts that nothing tells apart, a hub would otherwise be left once for each relationship that has led to it. */
    private void thinWalks(int hops) {
        boolean forgetsStarts = walk.matching().target().fast()
                && walk.length().min() <= 1
                && failures.isEmpty()
                && folds.isEmpty()
                && walk.tests().stream().allMatch(walk::readsOnlyStep);
        boolean startsAreAlike = forgetsStarts && walk.startsAreAlike();
        Variable origin =
                forgetsStarts && keptApart().isEmpty() ? walk.comparedOrigin().orElse(null) : null;
        Extreme extreme =
                forgetsStarts && keptApart().isEmpty() ? walk.aggregatedOrigin().orElse(null) : null;
        if (origin != null) {
            Plan origins = rows.plan().distinct(new Node.Distinct(List.of(current()), List.of(current(), origin)));
            rows = Witnesses.atMost(2, origin, List.of(current()), rows.with(origins));
        } else if (extreme != null) {
            rows = extreme.leading(1, List.of(current()), rows);
        } else if (startsAreAlike || hops > Math.max(1, walk.length().min())) {
            mergeWalks();
        }
        if (startsAreAlike && !keptApart().isEmpty()) {
            int hopsLeft = walk.length().max() - hops;
            rows = Witnesses.atMost(hopsLeft + 1, keptApart().get(0), List.of(current()), rows);
        }
    }

    private void keepFirstArrivals(StepOrder order) {
        List<Variable> starts = catalog.target().fast() && folds.isEmpty() && walk.testsStepsAlone()
                ? walk.idsReadOfStarts().orElse(null)
                : null;
        if (starts != null) {
            rows = new Extreme(order.valueOf(relationships.get(relationships.size() - 1)), !order.rises())
                    .leading(
                            1,
                            Stream.concat(Stream.of(current()), starts.stream())
                                    .distinct()
                                    .toList(),
                            rows);
        }
    }

    private void mergeWalks() {
        List<Variable> read = new ArrayList<>(
                walk.matching().likelyRead(walk.from().covering(walk.hop().variable(), rows)));
        read.addAll(keptApart());
        read.add(current());
        rows = rows.with(rows.plan().distinct(new Node.Distinct(List.of(current()), read)));
    }

    private Plan prefix() {
        Map<Variable, Expression> values = new LinkedHashMap<>(failures);
        values.put(found.end(), new Read(current()));
        values.put(found.length(), new Literal((long) nodes.size()));
        if (walk.use().acceptsWalks()) {
            return rows.plan().project(values);
        }
        Lowered steps = Entities.lower(rows, listOf(relationships));
        Lowered visited = Entities.lower(steps.rows(), listOf(nodes));
        values.put(found.ids(), listOf(relationships));
        values.put(found.relationships(), steps.value());
        values.put(found.nodes(), visited.value());
        return visited.rows().plan().project(values);
    }

    private static Expression listOf(List<Variable> variables) {
        return new Operate(
                Operation.LIST, variables.stream().<Expression>map(Read::new).toList());
    }
}
