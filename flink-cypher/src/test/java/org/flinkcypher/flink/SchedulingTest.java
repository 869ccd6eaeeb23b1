package org.flinkcypher.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The worker loop under what Flink's schedulers and checkpoints do to it. */
class SchedulingTest {
    private static final JobOptions WATCH = JobOptions.continuous(Duration.ofMillis(Scenario.EVERY));
    private static final String TWO_HOPS = "MATCH (a)-[:R]->(b)-[:R]->(c) RETURN a.id, count(*)";
    private static final int NODES = 300;

    @RegisterExtension
    static final TestCluster CLUSTER = new TestCluster();

    private final Topic files = new Topic(TestGraph.OPEN, SourceTiming.FINITE);
    private final Transcript out = new Transcript();

    @ParameterizedTest
    @ValueSource(strings = {"Worker=2 Return=2 Result=5", "Worker=5 Return=7 Result=1", "Worker=1 Source=4"})
    void eachOperatorRunsAtTheParallelismThatItIsGiven(String overrides) throws Exception {
        Scenario expected = writeHistory(4);
        CLUSTER.start(rescaled(overrides)).awaitEnd();
        assertEverySnapshot(expected);
    }

    @Test
    void aLoopWithTooFewReturnsIsRefused() throws Exception {
        writeHistory(1);
        assertThatThrownBy(CLUSTER.start(rescaled("Return=2"))::awaitEnd)
                .rootCause()
                .hasMessageContaining("Return needs at least as many");
    }

    @Test
    void theAdaptiveSchedulerMayHaveFewerSlotsThanTheJobAsksFor() throws Exception {
        Scenario expected = writeHistory(4);
        Configuration settings = CLUSTER.durable(11, TestCluster.HEAP)
                // This scheduler takes a checkpoint unasked. Flink's last one can then meet a task that has finished,
                // and the job ends only with the next.
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(500))
                .set(JobManagerOptions.SCHEDULER, JobManagerOptions.SchedulerType.Adaptive)
                .set(JobManagerOptions.SCHEDULER_SUBMISSION_RESOURCE_STABILIZATION_TIMEOUT, Duration.ofMillis(300));
        try (TestCluster adaptive = TestCluster.with(settings)) {
            adaptive.start(settings, files.graph(), TWO_HOPS, WATCH, out).awaitEnd();
        }
        assertEverySnapshot(expected);
    }

    @Test
    void aCrashInAReplayOfFilesGoesOnFromItsLastCheckpoint() throws Exception {
        int snapshots = 400;
        TestGraph graph = TestGraph.open();
        for (long id = 1; id <= snapshots; id++) {
            graph.addNode(List.of(), Map.of("id", id));
            files.write(id * Scenario.EVERY, graph);
        }
        files.end();
        StreamExecutionEnvironment environment = new StreamExecutionEnvironment(CLUSTER.durable(2, TestCluster.HEAP)
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(10)));
        // So many rows that the network's buffers cannot take them all, and the workers must wait for the sink.
        CypherJob.plan(
                        files.graph(),
                        Map.of("query", "MATCH (a) UNWIND range(1, 4000) AS i RETURN a.id * 1000000007 * i"),
                        WATCH)
                .addTo(environment)
                .get(0)
                .gathered()
                .map(new CrashInTheMiddle(snapshots * 4000L))
                .setParallelism(1);
        CLUSTER.start(environment).awaitEnd();
        assertThat(CrashInTheMiddle.RESTORED.get()).isBetween(1L, snapshots * 4000L - 1);
        assertThat(CrashInTheMiddle.SEEN.get()).isEqualTo(snapshots * 4000L);
    }

    @Test
    void aReplayEndsThoughAnotherRunOfItIsCancelled() throws Exception {
        StreamExecutionEnvironment environment = new StreamExecutionEnvironment(CLUSTER.durable(2, TestCluster.HEAP));
        out.attach(CypherJob.plan(files.graph(), Map.of("query", TWO_HOPS), WATCH)
                .addTo(environment)
                .get(0));
        try (var kept = CLUSTER.start(environment.getStreamGraph(false).getJobGraph())) {
            kept.checkpoint();
            try (var cancelled = CLUSTER.start(environment)) {
                cancelled.checkpoint();
            }
            Scenario expected = writeHistory(2);
            kept.awaitEnd();
            assertEverySnapshot(expected);
        }
    }

    /** One worker has all the work and a queue of input, so it hears that a checkpoint is off while the other waits there. */
    @Test
    void checkpointsThatExpireLeaveNoWorkerWaiting() throws Exception {
        long last = 100 * Scenario.EVERY;
        Topic topic = new Topic(TestGraph.OPEN, SourceTiming.live(0, true));
        TestGraph graph = TestGraph.open();
        for (long time = 0; time <= last; time += Scenario.EVERY) {
            graph.putNode(TestGraph.NODES, 0, List.of(), Map.of("v", time * 100));
            topic.write(time, graph);
        }
        TestGraph idle = TestGraph.open();
        LongStream.rangeClosed(1, 60).forEach(id -> idle.putNode(TestGraph.NODES, id, List.of(), Map.of()));
        Configuration settings = CLUSTER.durable(2, TestCluster.HEAP)
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(10))
                .set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, Duration.ofMillis(50))
                .set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE - 1);
        String query = "MATCH (a) WHERE a.v >= 0 UNWIND range(a.v, a.v + 9999) AS i WITH DISTINCT i RETURN count(*)";
        try (var job = CLUSTER.start(settings, topic.graph(), query, WATCH, out)) {
            job.await(() -> out.starts() > 0);
            topic.pass(last);
            job.await(() -> {
                idle.rows(TestGraph.NODES).forEach(row -> topic.put(last + 1, TestGraph.NODES, row));
                return out.isCompleteThrough(last);
            });
        }
        assertThat(out.at(last)).isEqualTo(Map.of("[10000]", 1L));
    }

    /** Counts rows, and is slow until a checkpoint holds some but not all of them. Then it fails, once. */
    private static final class CrashInTheMiddle
            implements MapFunction<ResultMessage, Long>, CheckpointedFunction, CheckpointListener {
        static final AtomicLong SEEN = new AtomicLong();
        static final AtomicLong RESTORED = new AtomicLong();
        private static final long serialVersionUID = 1L;

        private final long all;
        private transient ListState<Long> saved;

        CrashInTheMiddle(long all) {
            this.all = all;
        }

        @Override
        public Long map(ResultMessage message) throws InterruptedException {
            if (RESTORED.get() == 0) {
                Thread.sleep(2);
            }
            return SEEN.addAndGet(
                    message instanceof ResultMessage.Rows changes
                            ? Arrays.stream(
                                            changes.rows().weights(),
                                            0,
                                            changes.rows().size())
                                    .sum()
                            : 0);
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            saved = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("seen", Long.class));
            SEEN.set(Iterables.getFirst(saved.get(), 0L));
            RESTORED.set(SEEN.get());
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            saved.update(List.of(SEEN.get()));
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) throws Exception {
            long held = Iterables.getFirst(saved.get(), 0L);
            if (RESTORED.get() == 0 && held > 0 && held < all) {
                throw new IllegalStateException("The failure that the test asked for");
            }
        }
    }

    /** As the autoscaler does, after the job has been built for parallelism 3. */
    private JobGraph rescaled(String overrides) {
        StreamExecutionEnvironment environment = new StreamExecutionEnvironment(CLUSTER.plain(3, TestCluster.HEAP));
        out.attach(CypherJob.plan(files.graph(), Map.of("query", TWO_HOPS), WATCH)
                .addTo(environment)
                .get(0));
        JobGraph job = environment.getStreamGraph().getJobGraph();
        Splitter.on(' ').withKeyValueSeparator('=').split(overrides).forEach((name, count) -> {
            List<JobVertex> named = Streams.stream(job.getVertices())
                    .filter(vertex -> vertex.getName().startsWith(name))
                    .toList();
            Iterables.getOnlyElement(named).setParallelism(Integer.parseInt(count));
        });
        return job;
    }

    private Scenario writeHistory(int snapshots) {
        Dice dice = new Dice(1);
        TestGraph graph = TestGraph.open();
        List<TestGraph> history = new ArrayList<>();
        LongStream.range(0, NODES).forEach(id -> graph.addNode(List.of(), Map.of("id", id)));
        while (history.size() < snapshots) {
            IntStream.range(0, 100)
                    .forEach(i -> graph.addRelationship("R", dice.below(NODES), dice.below(NODES), Map.of()));
            graph.delete(TestGraph.NODES, dice.below(NODES));
            history.add(graph.copy());
        }
        Scenario expected = Scenario.of(TWO_HOPS, history);
        expected.snapshots().forEach(snapshot -> files.write(snapshot.time(), snapshot.graph()));
        files.end();
        return expected;
    }

    private void assertEverySnapshot(Scenario expected) {
        out.assertWellFormed();
        expected.snapshots()
                .forEach(snapshot -> assertThat(out.at(snapshot.time(), expected.answers()::row))
                        .isEqualTo(expected.answers().bag(snapshot.rows().orElseThrow())));
    }
}
