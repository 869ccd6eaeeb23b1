package org.flinkcypher.operator.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.flinkcypher.operator.ChangingBag.row;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern.Length;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.ChangingBag;
import org.flinkcypher.operator.Layout;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.RecordingContext;
import org.flinkcypher.operator.path.PathSearchSpec.Mode;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.value.Ordering;
import org.junit.jupiter.api.Test;

/** Relationships and nodes stand in as integers here: a search only hands them to its filters and its output. */
class PathSearchOperatorTest {
    private static final Variable START = new Variable(0, "start", Type.ANY);
    private static final Variable TARGET = new Variable(1, "target", Type.ANY);
    private static final Variable FIRST = new Variable(2, "first", Type.ANY);
    private static final Variable SECOND = new Variable(3, "second", Type.ANY);
    private static final List<Variable> LAYOUT = List.of(START, TARGET, FIRST, SECOND);
    private static final StepFilter DIFFER = filter(Operation.NOT_EQUAL);
    private static final StepFilter RISING = filter(Operation.LESS_OR_EQUAL);

    private final Random random = new Random();
    private final ChangingBag starts = new ChangingBag(2, random);
    private final ChangingBag edges = new ChangingBag(5, random);

    private static StepFilter filter(Operation operation) {
        return new StepFilter(
                new Expression.Operate(operation, new Expression.Read(FIRST), new Expression.Read(SECOND)), LAYOUT);
    }

    @Test
    void equalsRecomputationAtEverySnapshot() {
        for (int seed = 0; seed < 3000; seed++) {
            random.setSeed(seed);
            PathSearchSpec spec = randomSpec();
            int nodes = random.nextInt(2, 9);
            int relationships = spec.undirected() ? 8 : 12;
            RecordingContext context = new RecordingContext(true, true);
            Operator operator = spec.create(context);
            Map<Long, List<List<Object>>> present = new HashMap<>();
            for (int snapshot = 0; snapshot < 10; snapshot++) {
                changeAtRandom(present, nodes, relationships, spec.undirected());
                snapshot(operator);
                assertThat(context.errors).isEmpty();
                assertThat(context.rows)
                        .as("seed %d, snapshot %d, %s, edges %s", seed, snapshot, spec, edges.rows.keySet())
                        .isEqualTo(naive(spec));
            }
            assertThat(overSharedGraph(spec)).as("seed %d", seed).isEqualTo(context.rows);
            starts.removeAll();
            edges.removeAll();
            snapshot(operator);
            assertThat(context.rows).isEmpty();
        }
    }

    @Test
    void isExactAgainAfterSomeStartsHaveFailed() {
        PathSearchSpec spec =
                new PathSearchSpec(Mode.TRAILS, 1, Length.UNBOUNDED, false, true, 2, true, null, null, null, null);
        int recoveries = 0;
        for (int seed = 0; seed < 2000; seed++) {
            random.setSeed(seed);
            RecordingContext context = new RecordingContext(true, true);
            Operator operator = new PathSearchOperator(spec, context, new PathGraph(), 20);
            Map<Long, List<List<Object>>> present = new HashMap<>();
            for (int snapshot = 0; snapshot < 20; snapshot++) {
                boolean wasFailing = !context.errors.isEmpty();
                changeAtRandom(present, 9, 14, false);
                snapshot(operator);
                if (context.errors.isEmpty()) {
                    assertThat(context.rows).as("seed %d", seed).isEqualTo(naive(spec));
                    recoveries += wasFailing ? 1 : 0;
                }
            }
            starts.removeAll();
            edges.removeAll();
            snapshot(operator);
        }
        assertThat(recoveries).isGreaterThan(100);
    }

    /** @param present the edges of each relationship, and empty for the first snapshot */
    private void changeAtRandom(
            Map<Long, List<List<Object>>> present, int nodes, int relationships, boolean undirected) {
        boolean isFirst = present.isEmpty();
        for (int i = isFirst ? relationships : random.nextInt(3); i > 0; i--) {
            long id = random.nextLong(relationships);
            present.getOrDefault(id, List.of()).forEach(edge -> edges.change(edge, -1));
            present.put(id, random.nextInt(4) == 0 ? List.of() : randomEdges(id, nodes, undirected));
            present.get(id).forEach(edge -> edges.change(edge, 1));
        }
        for (int i = isFirst ? 5 : random.nextInt(2); i > 0; i--) {
            List<Object> start = row(randomId(nodes), randomId(nodes));
            starts.change(start, starts.rows.containsKey(start) ? -1 : 1);
        }
    }

    private Map<List<Object>, Long> overSharedGraph(PathSearchSpec spec) {
        List<Batch> batches = new ArrayList<>();
        copy(edges, 5).deliver(batches::add);
        RecordingContext context = new RecordingContext(false, false);
        Operator operator = spec.create(context, PathGraph.of(batches));
        copy(starts, 2).deliver(batch -> operator.accept(PathSearchSpec.STARTS, batch));
        operator.endSnapshot();
        return context.rows;
    }

    private ChangingBag copy(ChangingBag bag, int width) {
        ChangingBag copy = new ChangingBag(width, random);
        bag.rows.forEach(copy::change);
        return copy;
    }

    private PathSearchSpec randomSpec() {
        Mode mode = Mode.values()[random.nextInt(Mode.CHEAPEST.ordinal())];
        boolean reach = mode == Mode.REACHABLE;
        return new PathSearchSpec(
                mode,
                random.nextInt(reach || mode == Mode.TRAILS ? 4 : 2),
                random.nextBoolean() ? Length.UNBOUNDED : random.nextInt(6),
                random.nextBoolean(),
                random.nextBoolean(),
                2,
                !reach && random.nextBoolean(),
                random.nextInt(3) == 0 ? DIFFER : null,
                !reach && random.nextInt(3) == 0 ? RISING : null,
                null,
                null);
    }

    private Long randomId(int nodes) {
        return random.nextInt(20) == 0 ? null : random.nextLong(nodes);
    }

    private List<List<Object>> randomEdges(long id, int nodes, boolean undirected) {
        long from = random.nextLong(nodes);
        long to = random.nextLong(nodes);
        long value = random.nextLong(4);
        List<Object> forward = row(from, to, id, value, to % 4);
        return undirected && from != to ? List.of(forward, row(to, from, id, value, from % 4)) : List.of(forward);
    }

    private void snapshot(Operator operator) {
        starts.deliver(batch -> operator.accept(PathSearchSpec.STARTS, batch));
        edges.deliver(batch -> operator.accept(PathSearchSpec.EDGES, batch));
        operator.endSnapshot();
    }

    private record Trail(Object end, List<List<Object>> edges) {
        List<Object> column(int index) {
            return edges.stream().map(edge -> edge.get(index)).toList();
        }
    }

    private Map<List<Object>, Long> naive(PathSearchSpec spec) {
        Map<List<Object>, Long> output = new HashMap<>();
        for (List<Object> start : starts.rows.keySet()) {
            Map<Object, List<Trail>> byEnd = allTrails(spec, start.get(0)).stream()
                    .filter(trail ->
                            trail.edges().size() >= spec.min() && trail.edges().size() <= spec.max())
                    .filter(trail -> !spec.hasTarget() || trail.end().equals(start.get(1)))
                    .collect(Collectors.groupingBy(Trail::end));
            byEnd.forEach((end, trails) -> {
                for (Trail trail : select(spec, end.equals(start.get(0)), trails)) {
                    List<Object> row = new ArrayList<>(start);
                    row.addAll(row(
                            end,
                            spec.mode() == Mode.REACHABLE
                                    ? null
                                    : (Object) (long) trail.edges().size()));
                    for (int column = 2; column < 5; column++) {
                        row.add(spec.needsPath() ? trail.column(column) : null);
                    }
                    RecordingContext.add(output, row, 1);
                }
            });
        }
        return output;
    }

    private static List<Trail> select(PathSearchSpec spec, boolean closed, List<Trail> byLength) {
        List<Trail> shortest = byLength.stream()
                .filter(trail -> trail.edges().size() == byLength.get(0).edges().size() && !(closed && spec.min() > 0))
                .sorted(Comparator.comparing(trail -> trail.column(2), Ordering.ORDER))
                .toList();
        return switch (spec.mode()) {
            case TRAILS -> byLength;
            case REACHABLE -> byLength.subList(0, 1);
            case SHORTEST, CHEAPEST -> shortest.stream().limit(1).toList();
            case ALL_SHORTEST -> shortest;
        };
    }

    private List<Trail> allTrails(PathSearchSpec spec, Object start) {
        List<Trail> trails = new ArrayList<>(start == null ? List.of() : List.of(new Trail(start, List.of())));
        for (int i = 0; i < trails.size(); i++) {
            Trail trail = trails.get(i);
            List<Object> values = trail.column(3);
            for (List<Object> edge : edges.rows.keySet()) {
                if (edge.get(0).equals(trail.end())
                        && !trail.column(2).contains(edge.get(2))
                        && (spec.step() == null || !edge.get(3).equals(edge.get(4)))
                        && (spec.pair() == null || values.stream().allMatch(v -> (Long) v <= (Long) edge.get(3)))) {
                    List<List<Object>> longer = new ArrayList<>(trail.edges());
                    longer.add(edge);
                    trails.add(new Trail(edge.get(1), longer));
                }
            }
        }
        return trails;
    }

    private static PathSearchSpec unbounded(Mode mode, boolean hasTarget) {
        return new PathSearchSpec(mode, 1, Length.UNBOUNDED, false, hasTarget, 2, false, null, null, null, null);
    }

    private void edge(long from, long to, long weight) {
        edges.change(row(from, to, from << 32 | to, null, null), weight);
    }

    private void clique(long size) {
        for (long from = 0; from < size; from++) {
            for (long to = 0; to < size; to++) {
                edge(from, to, 1);
            }
        }
    }

    @Test
    void followsAChainTooLongForRecursion() {
        for (long node = 0; node < 100_000; node++) {
            edge(node, node + 1, 1);
        }
        starts.change(row(0L, 100_000L), 1);
        RecordingContext context = new RecordingContext(true, true);
        snapshot(unbounded(Mode.TRAILS, true).create(context));
        assertThat(context.rows).containsOnlyKeys(List.of(row(0L, 100_000L, 100_000L, 100_000L, null, null, null)));
    }

    @Test
    void endsARunawaySearchWithAnErrorThatCanBeTakenBack() {
        clique(8);
        starts.change(row(0L, null), 1);
        starts.change(row(1L, null), 1);
        RecordingContext context = new RecordingContext(true, true);
        Operator operator = new PathSearchOperator(unbounded(Mode.TRAILS, false), context, new PathGraph(), 10_000);
        snapshot(operator);
        assertThat(context.errors.keySet()).singleElement().asString().contains("10,000", "*1..4");
        assertThat(context.rows).isEmpty();
        edges.removeAll();
        edge(0, 1, 1);
        edge(1, 2, 1);
        snapshot(operator);
        assertThat(context.errors).isEmpty();
        assertThat(context.rows).isEqualTo(naive(unbounded(Mode.TRAILS, false)));
    }

    @Test
    void enumeratesNothingWhereEndsOrTheTargetRuleItOut() {
        clique(30);
        edge(99, 0, 1);
        starts.change(row(0L, 99L), 1);
        List<Batch> batches = new ArrayList<>();
        edges.deliver(batches::add);
        PathGraph graph = PathGraph.of(batches);
        Map.of(unbounded(Mode.REACHABLE, false), 30, unbounded(Mode.TRAILS, true), 0)
                .forEach((spec, rows) -> {
                    RecordingContext context = new RecordingContext(false, false);
                    Operator operator = new PathSearchOperator(spec, context, graph, 100);
                    copy(starts, 2).deliver(batch -> operator.accept(PathSearchSpec.STARTS, batch));
                    operator.endSnapshot();
                    assertThat(context.errors).isEmpty();
                    assertThat(context.rows).hasSize(rows);
                });
    }

    @Test
    void findsTheEndsBeyondAWideLevelInLinearSteps() {
        for (long child = 1; child <= 1000; child++) {
            edge(0, child, 1);
            edge(child, 1000 + child, 1);
        }
        starts.change(row(0L, null), 1);
        PathSearchSpec spec =
                new PathSearchSpec(Mode.REACHABLE, 2, Length.UNBOUNDED, false, false, 2, false, null, null, null, null);
        RecordingContext context = new RecordingContext(true, true);
        snapshot(new PathSearchOperator(spec, context, new PathGraph(), 10_000));
        assertThat(context.errors).isEmpty();
        assertThat(context.rows).hasSize(1000);
    }

    @Test
    void aShortestPathUnderAConditionDependsOnlyOnTheEdgesNearIt() {
        for (long node = 0; node < 1000; node++) {
            edge(node, node + 1, 1);
        }
        List<Batch> batches = new ArrayList<>();
        edges.deliver(batches::add);
        PathGraph graph = PathGraph.of(batches);
        StepFilter whole = new StepFilter(Expression.TRUE, Layout.columns(4));
        PathSearchSpec spec =
                new PathSearchSpec(Mode.SHORTEST, 1, Length.UNBOUNDED, false, true, 2, false, null, null, whole, null);
        Searcher searcher = new Searcher(spec, graph, new RecordingContext(true, true), 10_000);
        Start start = new Start(row(500L, 502L));
        searcher.find(start.row(), 1, TrailChoice.ALL, new PathRows(spec, graph, batch -> {}));
        assertThat(searcher.footprint(start).size()).isBetween(2L, 6L);
    }

    @Test
    void searchesAgainOnlyFromStartsThatAChangeAffects() {
        FootprintIndex index = new FootprintIndex();
        edge(1, 2, 1);
        edge(1, 3, 1);
        edge(7, 8, 1);
        List<Batch> batches = new ArrayList<>();
        edges.deliver(batches::add);
        PathGraph graph = PathGraph.of(batches);
        PathSearchSpec spec = unbounded(Mode.SHORTEST, false);
        Searcher searcher = new Searcher(spec, graph, new RecordingContext(true, true), 100);
        for (long id : new long[] {1, 7}) {
            Start start = new Start(row(id, null));
            searcher.find(start.row(), 1, TrailChoice.ALL, new PathRows(spec, graph, batch -> {}));
            index.add(searcher.footprint(start));
        }
        assertThat(affected(index, 2, 9)).containsExactly(1L);
        assertThat(affected(index, 7, 8)).containsExactly(7L);
        assertThat(affected(index, 2, 3)).as("an edge on no shortest path").isEmpty();
        assertThat(affected(index, 9, 1)).isEmpty();
    }

    private static List<Object> affected(FootprintIndex index, long from, long to) {
        List<Object> ids = new ArrayList<>();
        index.forEachAffected(
                from, to, footprint -> ids.add(footprint.start().row().get(0)));
        return ids;
    }
}
