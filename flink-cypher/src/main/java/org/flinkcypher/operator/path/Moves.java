package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.flinkcypher.expression.RowExpression;
import org.flinkcypher.function.Arithmetic;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.Entity;
import org.jspecify.annotations.Nullable;

/** How a match of an {@link Automaton} grows. Its steps are numbered through all legs. */
final class Moves {
    /** In place of a step: the match is complete, or has not begun. */
    static final int END = -1;

    private final Automaton automaton;
    private final Walk walk;
    private final PathGraph graph;
    private final int startWidth;
    private final List<Test> stops = new ArrayList<>();
    private final List<Test> steps = new ArrayList<>();
    private final IntArrayList legOfStep = new IntArrayList();
    private final IntArrayList flagOfStep = new IntArrayList();

    /** For each leg, and for one more. */
    private final IntArrayList firstSteps = IntArrayList.from(0);

    private final List<Test> repetitions = new ArrayList<>();
    private final @Nullable RowExpression whole;

    /** The start row, and room for the elements that a local condition reads. */
    private final @Nullable Object[] scratch;

    /** @param slots where the elements at its place go. After a repetition, each element's slot is followed by its list's */
    private record Test(
            int[] slots,
            @Nullable RowExpression local,
            @Nullable RowExpression spanning) {}

    /** A node, which may have no edge and so no number. */
    record Place(int node, Object value) {
        long id() {
            return ((Entity) value).id();
        }
    }

    /**
     * Part of a match, ready for a step.
     *
     * @param counts how often it has repeated each leg
     * @param row in the automaton's layout
     */
    record Partial(
            @Nullable Partial previous,
            int edge,
            int length,
            Place place,
            int step,
            int[] counts,
            @Nullable Object[] row) {}

    Moves(Automaton automaton, int startWidth, Walk walk) {
        this.automaton = automaton;
        this.startWidth = startWidth;
        this.walk = walk;
        graph = walk.graph();
        scratch = new Object[automaton.layout().size()];
        automaton.stops().forEach(stop -> stops.add(test(stop.check(), List.of(stop.node()))));
        for (Automaton.Leg leg : automaton.legs()) {
            for (Automaton.Step step : leg.steps()) {
                steps.add(test(step.check(), List.of(step.from(), step.relationship(), step.to())));
                flagOfStep.add(step.flag());
                legOfStep.add(repetitions.size());
            }
            firstSteps.add(steps.size());
            repetitions.add(test(
                    new Automaton.Check(Expression.TRUE, leg.soFar()),
                    leg.lists().stream().flatMap(List::stream).toList()));
        }
        whole = compile(automaton.whole());
    }

    private Test test(Automaton.Check check, List<Variable> elements) {
        return new Test(
                elements.stream().mapToInt(automaton.layout()::indexOf).toArray(),
                compile(check.local()),
                compile(check.spanning()));
    }

    private @Nullable RowExpression compile(Expression condition) {
        return condition.equals(Expression.TRUE) ? null : RowExpression.compile(condition, automaton.layout());
    }

    int stepCount() {
        return steps.size();
    }

    /** Takes the start row from the walk. */
    Place start(int node) {
        Arrays.setAll(scratch, column -> column < startWidth ? walk.startColumn(column) : null);
        return new Place(node, Objects.requireNonNull(scratch[startWidth - 1]));
    }

    Place targetOf(int edge) {
        return new Place(graph.target(edge), Objects.requireNonNull(graph.targetValue(edge)));
    }

    /** The ways to begin at a node. */
    List<Partial> begin(Place place) {
        List<Partial> ready = new ArrayList<>();
        enter(
                0,
                new Partial(
                        null,
                        PathGraph.NONE,
                        0,
                        place,
                        END,
                        new int[automaton.legs().size()],
                        scratch),
                ready);
        return ready;
    }

    /** The ways to go on after taking an edge as the next step. */
    List<Partial> take(Partial from, int edge, Place to) {
        walk.spend(1 + from.length() / 16);
        if (!fits(from.step(), from.place(), edge, to) || !isNew(from, edge, to)) {
            return List.of();
        }
        @Nullable Object[] row = from.row().clone();
        Test test = steps.get(from.step());
        put(test, from.place(), edge, to, row);
        if (!holds(test.spanning(), row)) {
            return List.of();
        }
        int leg = legOfStep.get(from.step());
        if (from.step() + 1 < firstSteps.get(leg + 1)) {
            return List.of(new Partial(from, edge, from.length() + 1, to, from.step() + 1, from.counts(), row));
        }
        int[] lists = repetitions.get(leg).slots();
        for (int i = 0; i < lists.length; i += 2) {
            row[lists[i + 1]] = Arithmetic.apply(Operation.ADD, row[lists[i + 1]], row[lists[i]]);
        }
        int[] counts = from.counts().clone();
        counts[leg]++;
        List<Partial> ready = new ArrayList<>(2);
        if (holds(repetitions.get(leg).spanning(), row)) {
            repeatOrLeave(leg, new Partial(from, edge, from.length() + 1, to, END, counts, row), ready);
        }
        return ready;
    }

    /** Passes the stop before a leg. */
    private void enter(int leg, Partial partial, List<Partial> ready) {
        @Nullable Object[] row = partial.row().clone();
        Test stop = stops.get(leg);
        row[stop.slots()[0]] = partial.place().value();
        if (!holds(stop.local(), row) || !holds(stop.spanning(), row)) {
            return;
        }
        if (leg == repetitions.size()) {
            ready.add(readyFor(END, partial, row));
            return;
        }
        int[] lists = repetitions.get(leg).slots();
        for (int i = 1; i < lists.length; i += 2) {
            row[lists[i]] = List.of();
        }
        repeatOrLeave(leg, readyFor(END, partial, row), ready);
    }

    private void repeatOrLeave(int leg, Partial partial, List<Partial> ready) {
        if (partial.counts()[leg] < automaton.legs().get(leg).max()) {
            ready.add(readyFor(firstSteps.get(leg), partial, partial.row()));
        }
        if (partial.counts()[leg] >= automaton.legs().get(leg).min()) {
            enter(leg + 1, partial, ready);
        }
    }

    private static Partial readyFor(int step, Partial partial, @Nullable Object[] row) {
        return new Partial(
                partial.previous(), partial.edge(), partial.length(), partial.place(), step, partial.counts(), row);
    }

    /** Whether an edge meets what a step asks of it alone. */
    boolean fits(int step, Place from, int edge, Place to) {
        if (!Boolean.TRUE.equals(flags(edge).get(flagOfStep.get(step)))) {
            return false;
        }
        put(steps.get(step), from, edge, to, scratch);
        return holds(steps.get(step).local(), scratch);
    }

    /** Whether a match may still take an edge to a node. */
    boolean isNew(Partial partial, int edge, Place to) {
        for (Partial part = partial;
                part != null && automaton.repeats() != GeneralPath.Repeats.ANYTHING;
                part = part.previous()) {
            if (automaton.repeats() == GeneralPath.Repeats.NOTHING
                    ? part.place().node() == to.node()
                    : part.length() > 0 && graph.relationshipId(part.edge()) == graph.relationshipId(edge)) {
                return false;
            }
        }
        return true;
    }

    /** The steps that can come just before one at a node, going by local conditions alone. {@link #END} is the beginning. */
    IntArrayList before(int step, Place place) {
        int leg = step == END ? repetitions.size() : legOfStep.get(step);
        if (step != END && step > firstSteps.get(leg)) {
            return IntArrayList.from(step - 1);
        }
        IntArrayList earlier = new IntArrayList();
        if (step != END && automaton.legs().get(leg).max() > 1) {
            earlier.add(firstSteps.get(leg + 1) - 1);
        }
        do {
            scratch[stops.get(leg).slots()[0]] = place.value();
            if (!holds(stops.get(leg).local(), scratch)) {
                break;
            }
            earlier.add(firstSteps.get(leg) - 1);
        } while (--leg >= 0 && automaton.legs().get(leg).min() == 0);
        return earlier;
    }

    /** A complete match as {@link Automaton#counts} describes it, or null if it fails the condition on the whole. */
    @Nullable
    IntArrayList accepted(Partial complete) {
        IntArrayList match = new IntArrayList();
        for (Partial part = complete; part != null && part.length() > 0; part = part.previous()) {
            match.add(part.edge());
        }
        if (!automaton.selects()) {
            match.reverse();
        }
        int[] counts = complete.counts();
        for (int leg = 0; leg < counts.length; leg++) {
            match.add(counts[automaton.followsPattern() ? leg : counts.length - 1 - leg]);
        }
        if (whole != null) {
            scratch[startWidth] =
                    automaton.path(Objects.requireNonNull(scratch[startWidth - 1]), match, complete.length(), graph);
            scratch[startWidth + 1] = automaton.counts(match);
        }
        return holds(whole, scratch) ? match : null;
    }

    private void put(Test step, Place from, int edge, Place to, @Nullable Object[] row) {
        row[step.slots()[0]] = from.value();
        row[step.slots()[1]] = flags(edge).get(0);
        row[step.slots()[2]] = to.value();
    }

    private List<?> flags(int edge) {
        return (List<?>) Objects.requireNonNull(graph.relationship(edge));
    }

    private static boolean holds(@Nullable RowExpression condition, @Nullable Object[] row) {
        return condition == null || Boolean.TRUE.equals(condition.evaluate(row));
    }
}
