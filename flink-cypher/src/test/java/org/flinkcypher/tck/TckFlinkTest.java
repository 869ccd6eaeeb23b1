package org.flinkcypher.tck;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.util.ExceptionUtils;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.flink.TestCluster;
import org.flinkcypher.flink.Topic;
import org.flinkcypher.flink.Transcript;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.plan.PlanOptions.Mode;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A sample of the scenarios that build a graph, as Flink jobs. */
class TckFlinkTest {
    /** One in so many is run. */
    private static final int STRIDE = Integer.getInteger("tck.stride", 50);

    private static final long EVERY = 1000;

    @RegisterExtension
    static final TestCluster CLUSTER = new TestCluster();

    static Stream<Scenario> sample() throws IOException {
        Set<String> failing = KnownFailures.in(Mode.CONTINUOUS);
        List<Scenario> candidates = Features.readOnlyScenarios().stream()
                .filter(scenario -> !scenario.setup().isEmpty() && !failing.contains(scenario.id()))
                .filter(scenario -> !scenario.expected().equals(new Scenario.Failure(Scenario.Phase.COMPILE_TIME)))
                .toList();
        return IntStream.iterate(0, i -> i < candidates.size(), i -> i + STRIDE).mapToObj(candidates::get);
    }

    @ParameterizedTest
    @MethodSource("sample")
    void passesAsABatchJobAndAsAContinuousOne(Scenario scenario) throws Exception {
        Topic changes = new Topic(TestGraph.OPEN, SourceTiming.FINITE);
        List<TestGraph> snapshots = History.of(scenario, scenario.id().hashCode());
        for (int i = 0; i < snapshots.size(); i++) {
            changes.write(i == 0 ? Snapshots.INITIAL : i * EVERY, snapshots.get(i));
        }
        changes.end();
        for (JobOptions options : List.of(JobOptions.batch(), JobOptions.continuous(Duration.ofMillis(EVERY)))) {
            Outcome outcome = run(scenario, changes, options.withParameters(scenario.parameters()));
            assertThat(outcome.difference(scenario.expected()))
                    .as("%s %s", scenario, options)
                    .isEmpty();
        }
    }

    private static Outcome run(Scenario scenario, Topic changes, JobOptions options) throws Exception {
        int parallelism = 1 + Math.floorMod(scenario.id().hashCode(), 2);
        Transcript output = new Transcript();
        try {
            CLUSTER.start(
                            CLUSTER.plain(parallelism, TestCluster.HEAP),
                            changes.graph(),
                            scenario.query(),
                            options,
                            output)
                    .awaitEnd();
        } catch (JobExecutionException failure) {
            return ExceptionUtils.findThrowable(failure, EvaluationException.class)
                    .map(error -> new Outcome.Raised(Scenario.Phase.RUNTIME, error.getMessage()))
                    .orElseThrow(() -> failure);
        }
        ResultRows result = new ResultRows();
        for (ResultMessage message : output.messages()) {
            if (message instanceof ResultMessage.Rows rows) {
                result.rows(0, rows.time(), rows.rows());
            }
        }
        List<String> columns = CypherJob.plan(changes.graph(), Map.of("query", scenario.query()), options)
                .results()
                .get(0)
                .columns();
        return new Outcome.Answer(columns, result.rows(), !options.isContinuous());
    }
}
