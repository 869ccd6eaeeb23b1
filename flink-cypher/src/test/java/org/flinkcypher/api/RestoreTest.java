package org.flinkcypher.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.types.Row;
import org.flinkcypher.flink.TestCluster;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a program may change between a savepoint and its restore. */
@Timeout(300)
@SuppressWarnings("deprecation")
class RestoreTest {
    @RegisterExtension
    static final TestCluster CLUSTER = new TestCluster();

    private static final String TWO_TABLES = "MATCH (a:A)-[:R]->(b:A) RETURN a.code, count(*)";
    private static final String ONE_TABLE = "MATCH (a:A) RETURN a.code, count(*)";
    private static final TypeInformation<Row> ROW =
            Types.ROW_NAMED(new String[] {"id", "code", "other"}, Types.LONG, Types.LONG, Types.LONG);

    private static String savepoint;

    @BeforeAll
    static void takeSavepoint() throws Exception {
        try (TestCluster.Job job = CLUSTER.start(new Program().on(CLUSTER.durable(2, TestCluster.HEAP)))) {
            savepoint = job.stopWithSavepoint();
        }
    }

    @Test
    void anEditedQueryNeedsNoFlagAndLeavesNoStateBehind() throws Exception {
        String edited = restore(savepoint, program -> program.query = ONE_TABLE);
        assertThat(Savepoint.at(edited).operators())
                .map(Savepoint.Operator::uid)
                .contains("q-mine", "edges")
                .filteredOn(uid -> uid.startsWith("q-stage-"))
                .doesNotContainAnyElementsOf(Savepoint.at(savepoint).operators().stream()
                        .map(Savepoint.Operator::uid)
                        .toList());
        assertThat(restore(edited, program -> program.query = ONE_TABLE)).isNotEqualTo(edited);
    }

    @Test
    void unclaimedStateOfTheCallerFailsAsInAnyFlinkJob() {
        assertThatThrownBy(() -> restore(savepoint, program -> program.uid = "q-renamed"))
                .hasStackTraceContaining("Cannot map checkpoint/savepoint state");
    }

    @Test
    void otherColumnsAreRefusedByName() {
        assertThatThrownBy(() -> restore(savepoint, program -> program.columns = new String[] {"code", "other", "id"}))
                .rootCause()
                .hasMessageContainingAll(
                        "the key of A (then [id], now [code])",
                        "the time column of A (then other, now id)",
                        "the 'from' columns of R",
                        "the 'to' columns of R",
                        "start the job afresh");
    }

    private static String restore(String from, Consumer<Program> edit) throws Exception {
        Program program = new Program();
        edit.accept(program);
        StreamExecutionEnvironment environment = program.on(CLUSTER.resuming(from, 1, TestCluster.HEAP));
        assertThat(environment.getConfiguration().get(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE))
                .isFalse();
        try (TestCluster.Job job = CLUSTER.start(environment)) {
            return job.stopWithSavepoint();
        }
    }

    private static final class Program {
        String query = TWO_TABLES;
        String uid = "q-mine";
        String[] columns = {"id", "code", "other"};

        StreamExecutionEnvironment on(Configuration settings) {
            StreamExecutionEnvironment environment = new StreamExecutionEnvironment(settings);
            DataStream<Row> nodes = environment.addSource(new Quiet(), ROW).uid("nodes");
            DataStream<Row> edges = environment.addSource(new Quiet(), ROW).uid("edges");
            CypherGraph.of(
                            Elements.nodes("A", nodes).key(columns[0]).time(columns[2]),
                            Elements.relationships("R", edges)
                                    .from("A", columns[0])
                                    .to("A", columns[1]))
                    .run("q", query, JobOptions.continuous(Duration.ofSeconds(1)));
            environment.addSource(new Quiet(), ROW).uid(uid).map(row -> 1, Types.INT);
            return environment;
        }
    }

    /** An endless source that has state and no rows. */
    private static final class Quiet implements SourceFunction<Row>, CheckpointedFunction {
        private static final long serialVersionUID = 1L;

        private volatile boolean cancelled;

        @Override
        public void run(SourceContext<Row> context) throws InterruptedException {
            while (!cancelled) {
                Thread.sleep(10);
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            context.getOperatorStateStore()
                    .getListState(new ListStateDescriptor<>("starts", Types.INT))
                    .add(1);
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) {}
    }
}
