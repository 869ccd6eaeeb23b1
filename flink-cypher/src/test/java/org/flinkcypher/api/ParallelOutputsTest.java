package org.flinkcypher.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.flinkcypher.flink.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The changelog where the scheduler gives the operators after the result other parallelisms than the job was built with. */
class ParallelOutputsTest {
    private static final String QUERY = "MATCH (i:Item) RETURN i.id AS id, i.price AS price";
    private static final JobOptions WATCH = JobOptions.continuous(Duration.ofMillis(10));
    private static final int SNAPSHOTS = 5;

    @RegisterExtension
    static final TestCluster CLUSTER = new TestCluster();

    private static final Queue<Seen> SEEN = new ConcurrentLinkedQueue<>();

    private record Seen(int subtask, long time, long watermark, RowKind kind, long id, long price) {}

    /** The largest case changes more rows in a snapshot than stay on the heap. */
    @ParameterizedTest
    @CsvSource({
        "true, true, 4, 40",
        "true, false, 2, 40",
        "false, true, 3, 40",
        "false, false, 2, 40",
        "true, true, 2, 40000"
    })
    void eachKeysChangesStayInOrder(boolean keyed, boolean chains, int scheduled, int items) throws Exception {
        StreamExecutionEnvironment environment = new StreamExecutionEnvironment(CLUSTER.plain(3, TestCluster.HEAP));
        if (!chains) {
            environment.disableOperatorChaining();
        }
        Random random = new Random(1);
        List<Row> changes = new ArrayList<>();
        Map<Long, List<String>> expected = new HashMap<>();
        for (long id = 0; id < items; id++) {
            List<String> history = new ArrayList<>();
            Long price = null;
            for (long time = 10; time <= 10 * SNAPSHOTS; time += 10) {
                if (price == null || random.nextInt(4) > 0) {
                    if (price != null) {
                        history.add(time + " DELETE " + price);
                    }
                    price = 1000 * time + random.nextInt(1000);
                    history.add(time + " INSERT " + price);
                    changes.add(Row.of(id, price, time));
                }
            }
            expected.put(id, history);
        }
        DataStream<Row> changelog = graph(environment, changes)
                .run("items", QUERY, keyed ? WATCH.withKey("id") : WATCH, List.of(Types.LONG, Types.LONG));
        assertThat(changelog.getParallelism()).isEqualTo(keyed ? 3 : 1);
        changelog
                .process(new Recorder(), Types.VOID)
                .name("Changelog recorder")
                .setParallelism(changelog.getParallelism());

        JobGraph job = environment.getStreamGraph().getJobGraph();
        for (JobVertex vertex : job.getVertices()) {
            if (vertex.getName().startsWith("Changelog")) {
                vertex.setParallelism(scheduled);
            } else if (vertex.getName().startsWith("Deal")) {
                vertex.setParallelism(5);
            }
        }
        SEEN.clear();
        try (var running = CLUSTER.start(job)) {
            running.awaitEnd();
        }

        Map<Long, List<String>> seen = SEEN.stream()
                .collect(Collectors.groupingBy(
                        Seen::id,
                        Collectors.mapping(
                                row -> row.time() + " " + row.kind() + " " + row.price(), Collectors.toList())));
        assertThat(seen.equals(expected)).isTrue();
        assertThat(SEEN).allMatch(row -> row.watermark() < row.time()).anyMatch(row -> row.watermark() == 40);
        Map<Integer, List<Long>> phases = SEEN.stream()
                .collect(Collectors.groupingBy(
                        Seen::subtask,
                        TreeMap::new,
                        Collectors.mapping(
                                row -> row.time() + (row.kind() == RowKind.INSERT ? 1 : 0), Collectors.toList())));
        assertThat(phases).hasSize(keyed ? scheduled : 1);
        phases.values().forEach(times -> assertThat(times).isSorted());
    }

    @Test
    void aKeyMustBeAmongTheColumns() {
        CypherGraph graph = graph(LocalJobs.environment(1), List.of(Row.of(1L, 1L, 1L)));
        assertThatThrownBy(() -> graph.run("items", QUERY, WATCH.withKey("name")))
                .hasMessage("The key [name] is not among the columns [id, price]");
    }

    private static CypherGraph graph(StreamExecutionEnvironment environment, List<Row> changes) {
        DataStream<Row> items = environment.fromData(
                changes, Types.ROW_NAMED(new String[] {"id", "price", "at"}, Types.LONG, Types.LONG, Types.LONG));
        return CypherGraph.of(Elements.nodes("Item", items).key("id").time("at"));
    }

    private static final class Recorder extends ProcessFunction<Row, Void> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(Row row, Context context, Collector<Void> out) {
            SEEN.add(new Seen(
                    getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(),
                    context.timestamp(),
                    context.timerService().currentWatermark(),
                    row.getKind(),
                    row.getFieldAs(0),
                    row.getFieldAs(1)));
        }
    }
}
