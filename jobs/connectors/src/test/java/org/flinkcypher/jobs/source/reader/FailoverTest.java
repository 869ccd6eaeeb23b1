package org.flinkcypher.jobs.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.jobs.source.Folder;
import org.flinkcypher.jobs.source.GraphInput;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class FailoverTest {
    private static final int ROWS = 800_000;
    private static final AtomicBoolean HAS_FAILED = new AtomicBoolean();
    private static final Map<Integer, Long> SUMS = new ConcurrentHashMap<>();

    @Test
    void aFileReadInParallelGivesEachRowOnceAcrossAFailure(@TempDir Path path) throws Exception {
        StringBuilder text = new StringBuilder("id,note\n");
        for (int id = 1; id <= ROWS; id++) {
            text.append(id).append(",\"a\n0,b\"\n");
        }
        GraphInput input =
                new Folder(path).with("p.csv", text.toString()).define("nodes: [{label: P, source: p.csv, key: id}]");
        SourceRequest.Table ids = new SourceRequest.Table(
                0, 0, new TableProjection("P", List.of(Field.property("id"))), TableSettings.KEYED);
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.createLocalEnvironment(
                2,
                new Configuration()
                        .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                        .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                        .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO));
        environment.enableCheckpointing(50).getConfig().enableObjectReuse();
        input.graph()
                .sources()
                .get(0)
                .open(environment, new SourceRequest(input.schema(), true, Map.of("P", ids)))
                .map(new SumThatFailsOnce())
                .sinkTo(new DiscardingSink<>());

        environment.execute();

        assertThat(HAS_FAILED).isTrue();
        assertThat(SUMS.values().stream().mapToLong(Long::longValue).sum()).isEqualTo(ROWS * (ROWS + 1L) / 2);
    }

    /** Fails once it has gone past a checkpoint that holds some rows, and is slow until then. */
    private static final class SumThatFailsOnce extends RichMapFunction<SourceMessage, Long>
            implements CheckpointedFunction, CheckpointListener {
        private static final long serialVersionUID = 1L;

        private transient ListState<Long> saved;
        private long sum;
        private long firstWithRows = Long.MAX_VALUE;
        private boolean isDue;

        @Override
        public Long map(SourceMessage message) throws InterruptedException {
            for (int row = 0;
                    message instanceof ChangeBatch batch && row < batch.rows().size();
                    row++) {
                sum += batch.rows().column(ChangeBatch.FIRST_VALUE).bits(row);
            }
            if (isDue && HAS_FAILED.compareAndSet(false, true)) {
                throw new IllegalStateException("The planned failure");
            }
            Thread.sleep(HAS_FAILED.get() ? 0 : 200);
            return sum;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            saved = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("sum", Long.class));
            saved.get().forEach(before -> sum += before);
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            saved.update(List.of(sum));
            firstWithRows = sum == 0 ? firstWithRows : Math.min(firstWithRows, context.getCheckpointId());
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) {
            isDue = checkpoint >= firstWithRows;
        }

        @Override
        public void close() {
            SUMS.put(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), sum);
        }
    }
}
