package org.flinkcypher.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.operator.ChangingBag;
import org.flinkcypher.operator.RecordingContext;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.EmittedResults;
import org.flinkcypher.testing.PagedState;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The result stage over paged state with a small budget, through checkpoints inside the initial snapshot. */
class ResultStageTest {
    private static final String QUERY = "MATCH (a) RETURN a.x AS x, a.y AS y";
    private static final long BUDGET = 1 << 20;
    private static final long EVERY = 1000;

    private final Random random = new Random(1);
    private final ChangingBag answer = new ChangingBag(2, random);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void goesOnFromInsideTheInitialSnapshotAtAnyParallelism(int seed) {
        random.setSeed(seed);
        int size = seed % 2 == 0 ? 30_000 : 20;
        Stage stage = new Stage(QUERY, PlanOptions.Mode.CONTINUOUS);
        answer.churn(size, () -> randomRow(size), 3, 0.3);
        answer.deliver(rows -> {
            stage.send(Snapshots.INITIAL, rows);
            if (random.nextInt(3) == 0) {
                stage.restore(false);
            }
        });
        stage.restore(false);
        assertThat(stage.messages).isEmpty();

        stage.close(Snapshots.INITIAL);
        assertThat(stage.shown(Snapshots.INITIAL)).isEqualTo(answer.rows);

        answer.churn(size, () -> randomRow(size), 3, 0.5);
        answer.deliver(rows -> stage.send(EVERY, rows));
        stage.close(EVERY);
        assertThat(stage.shown(EVERY)).isEqualTo(answer.rows);
    }

    @Test
    void aLargeSnapshotWaitsInState() {
        Stage stage = new Stage(QUERY, PlanOptions.Mode.CONTINUOUS);
        stage.close(Snapshots.INITIAL);
        for (int part = 0; part < 25; part++) {
            answer.churn(4000, () -> randomRow(Integer.MAX_VALUE), 1, 0);
            answer.deliver(rows -> stage.send(EVERY, rows));
            assertThat(stage.state.heapBytes()).isLessThan(2 * BUDGET);
        }
        assertThat(stage.state.pageCount()).isPositive();
        stage.close(EVERY);
        assertThat(stage.shown(EVERY)).isEqualTo(answer.rows);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void faultsLastThroughARestoreUntilTheyAreRetracted(boolean retractedInTime) {
        Stage stage = new Stage(QUERY, PlanOptions.Mode.CONTINUOUS);
        answer.churn(20, () -> randomRow(100), 1, 0);
        answer.deliver(rows -> stage.send(Snapshots.INITIAL, rows));
        stage.fail(Snapshots.INITIAL, 1);
        stage.restore(false);
        stage.restore(false);
        assertThat(stage.messages).isEmpty();

        stage.fail(retractedInTime ? Snapshots.INITIAL : EVERY, -1);
        stage.close(EVERY);
        assertThat(stage.shown(Snapshots.INITIAL)).isEqualTo(retractedInTime ? answer.rows : Map.of());
        assertThat(stage.shown(EVERY)).isEqualTo(answer.rows);
        assertThat(stage.messages)
                .filteredOn(message -> message instanceof ResultMessage.Failing failing && failing.error() != null)
                .extracting(ResultMessage::time)
                .isEqualTo(retractedInTime ? List.of() : List.of(Snapshots.INITIAL));
    }

    @Test
    void aRebuildGoesOnFromItsCheckpointUnlessItStartsOver() {
        Stage stage = new Stage(QUERY, PlanOptions.Mode.CONTINUOUS);
        answer.churn(50, () -> randomRow(100), 1, 0);
        answer.deliver(rows -> stage.send(Snapshots.INITIAL, rows));
        stage.close(EVERY);
        int before = stage.messages.size();

        stage.restore(true);
        answer.churn(50, () -> randomRow(100), 1, 0);
        answer.deliver(rows -> stage.send(Snapshots.INITIAL, rows));
        stage.fail(Snapshots.INITIAL, 1);
        stage.restore(true);

        ChangingBag rebuilt = new ChangingBag(2, random);
        rebuilt.churn(50, () -> randomRow(100), 1, 0);
        rebuilt.deliver(rows -> {
            stage.send(Snapshots.INITIAL, rows);
            stage.restore(false);
            assertThat(stage.closings).as("a query counts as current").isZero();
        });
        stage.close(EVERY);
        assertThat(stage.messages).hasSize(before);

        stage.close(2 * EVERY);
        assertThat(stage.shown(2 * EVERY)).isEqualTo(rebuilt.rows);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 300_000})
    void anOrderedResultIsSortedWithinTheBudget(int size) {
        Stage stage = new Stage(QUERY + " ORDER BY y DESC", PlanOptions.Mode.BATCH);
        ChangingBag sorted = new ChangingBag(3, random);
        sorted.churn(
                size,
                () -> {
                    long y = random.nextLong(size / 2);
                    return List.of(random.nextLong(4), y, y);
                },
                2,
                0.05);
        sorted.deliver(rows -> stage.send(Snapshots.INITIAL, rows));
        stage.close(Snapshots.INITIAL);

        List<List<Object>> shown = new ArrayList<>();
        for (ResultMessage message : stage.messages) {
            if (message instanceof ResultMessage.Rows part) {
                for (int row = 0; row < part.rows().size(); row++) {
                    shown.addAll(Collections.nCopies(
                            (int) part.rows().weight(row), part.rows().row(row)));
                }
            }
        }
        List<List<Object>> expected = sorted.rows.entrySet().stream()
                .flatMap(row -> Collections.nCopies(
                        row.getValue().intValue(), row.getKey().subList(0, 2))
                        .stream())
                .sorted(Comparator.<List<Object>>comparingLong(row -> -(Long) row.get(1))
                        .thenComparingLong(row -> (Long) row.get(0)))
                .toList();
        assertThat(shown.equals(expected)).isTrue();
        assertThat(stage.mostHeapBytes).isLessThan(2 * BUDGET);
        assertThat(stage.state.pageCount()).isZero();
    }

    private List<Object> randomRow(int range) {
        return List.of(random.nextLong(range), "text " + random.nextInt(3));
    }

    private final class Stage implements EmittedResults.Output {
        final PagedState state = new PagedState(BUDGET);
        final List<ResultMessage> messages = new ArrayList<>();
        long mostHeapBytes;
        /** How often a subtask has said, since the last restore, that it is complete. */
        int closings;

        private final Dataflow dataflow;
        private final boolean continuous;
        private final List<EmittedResults> emitters = new ArrayList<>();
        private final List<ResultCollector> collectors = new ArrayList<>();

        Stage(String query, PlanOptions.Mode mode) {
            PlanOptions options = new PlanOptions(mode, Map.of(), 0, EVERY, true);
            dataflow = Planner.plan(List.of(new NamedQuery("query", query)), TestGraph.OPEN, options);
            continuous = mode == PlanOptions.Mode.CONTINUOUS;
            start(null, false, Map.of());
        }

        /** Takes a checkpoint, and goes on from it at another parallelism. */
        void restore(boolean rebuilds) {
            List<Map<String, Long>> counts =
                    collectors.stream().map(ResultCollector::suspend).toList();
            List<byte[]> allMetadata =
                    emitters.stream().map(EmittedResults::checkpoint).toList();
            start(allMetadata.get(0), rebuilds, rebuilds ? Map.of() : counts.get(0));
        }

        private void start(byte[] metadata, boolean rebuilds, Map<String, Long> errorCounts) {
            emitters.clear();
            collectors.clear();
            closings = 0;
            for (StateSpace space : state.open(1 + random.nextInt(3))) {
                EmittedResults emitted = new EmittedResults(dataflow, EVERY, continuous, space, this);
                if (metadata != null) {
                    emitted.restore(metadata, rebuilds);
                }
                ResultCollector collector = new ResultCollector(dataflow, space, emitted, emitted);
                collector.resume(errorCounts);
                emitted.resume();
                emitters.add(emitted);
                collectors.add(collector);
            }
        }

        void send(long time, Batch rows) {
            int parallelism = collectors.size();
            int[] subtasks = continuous
                    ? PagedState.SHARDS.subtasks(rows.keys(new int[] {0, 1}), rows.size(), parallelism)
                    : new int[rows.size()];
            Batch[] shares = rows.split(subtasks, parallelism);
            IntStream.range(0, parallelism).forEach(subtask -> send(subtask, time, 0, shares[subtask]));
        }

        void fail(long time, long weight) {
            BatchBuilder builder = new BatchBuilder(Fault.WIDTH);
            int step = dataflow.results().get(0).step();
            builder.addValues(new Fault(step, -1, ErrorCode.TYPE_MISMATCH, "wrong", List.of()).values(), weight);
            Batch fault = builder.build();
            send(
                    PagedState.SHARDS.subtask(StandingErrors.KEY, collectors.size()),
                    time,
                    ResultPacket.Part.FAULTS,
                    fault);
            for (int subtask = 0; subtask < collectors.size(); subtask++) {
                send(subtask, time, ResultPacket.Part.FAULT_COUNTS, fault.select(new int[] {0}));
            }
        }

        private void send(int subtask, long time, int target, Batch rows) {
            List<ResultPacket.Part> parts = List.of(new ResultPacket.Part(time, target, rows));

            collectors.get(subtask).receive(new ResultPacket(subtask, collectors.size(), 0, 1, 0, parts, null));
        }

        void close(long time) {

            for (int subtask = 0; subtask < collectors.size(); subtask++) {
                collectors.get(subtask).receive(new ResultPacket(subtask, collectors.size(), 0, 1, 0, List.of(), time));
            }
        }

        /** The sum of the output up to a snapshot, in which no row may come twice. */
        Map<List<Object>, Long> shown(long time) {
            Map<List<Object>, Long> sum = new HashMap<>();
            Map<Object, Integer> mentions = new HashMap<>();
            for (ResultMessage message : messages) {
                if (message instanceof ResultMessage.Rows part && part.time() <= time) {
                    for (int row = 0; row < part.rows().size(); row++) {
                        List<Object> values = part.rows().row(row);
                        RecordingContext.add(sum, values, part.rows().weight(row));
                        mentions.merge(List.of(part.time(), values), 1, Integer::sum);
                    }
                }
            }
            assertThat(mentions).doesNotContainValue(2);
            return sum;
        }

        @Override
        public void emit(int query, ResultMessage message) {
            messages.add(message);
            mostHeapBytes = Math.max(mostHeapBytes, state.heapBytes());
        }

        @Override
        public void recovered(int query, long time) {}

        @Override
        public void closedThrough(long time) {
            closings++;
        }
    }
}
