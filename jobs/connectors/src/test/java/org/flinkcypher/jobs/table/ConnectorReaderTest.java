package org.flinkcypher.jobs.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.jobs.source.Folder;
import org.flinkcypher.jobs.source.GraphInput;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a connector's marks say of it once its rows have stopped. */
@Timeout(300)
class ConnectorReaderTest {
    /** Twice as many as it takes to count as idle. */
    private static final int QUIET_MARKS = 100;

    /** The marks since the last row. Flink serializes functions, so they find it here. */
    private static final List<Progress.State> MARKS = new CopyOnWriteArrayList<>();

    private static volatile boolean hasRead;

    @TempDir
    Path path;

    @Test
    void aSilentConnectorIsIdle() throws Exception {
        assertThat(quietMarks(1, false)).endsWith(Progress.State.CAUGHT_UP);
    }

    @Test
    void aConnectorUnderBackPressureIsNot() throws Exception {
        assertThat(quietMarks(Long.MAX_VALUE, true)).containsOnly(Progress.State.READING);
    }

    private List<Progress.State> quietMarks(long rowCount, boolean blocked) throws Exception {
        MARKS.clear();
        hasRead = false;
        GraphInput input = new Folder(path).define("""
                        nodes:
                          - {label: A, key: id, time: at, source: {table: t, options: {connector: any}, columns: {id: BIGINT, at: BIGINT}}}
                        """);
        ConnectorSource source = (ConnectorSource) input.graph().sources().get(0);
        SourceRequest.Table ids = new SourceRequest.Table(
                0, 0, new TableProjection("A", List.of(Field.property("id"))), TableSettings.KEYED);
        SourceRequest request = new SourceRequest(input.schema(), false, Map.of("A", ids));

        StreamExecutionEnvironment environment = StreamExecutionEnvironment.createLocalEnvironment(
                1,
                new Configuration()
                        .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                        .set(JobManagerOptions.BIND_HOST, "127.0.0.1"));
        environment.getConfig().enableObjectReuse();
        DataStream<Row> rows = environment
                .fromSource(new EndlessNumbers(), WatermarkStrategy.noWatermarks(), "numbers")
                .filter(number -> number < rowCount)
                .map(number -> Row.of(number, 1000L), Types.ROW(Types.LONG, Types.LONG));
        rows.transform("Read", GraphSource.MESSAGES, new ConnectorReader(rows, source, request))
                .flatMap(ConnectorReaderTest::note, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO)
                .rebalance()
                .filter(load -> {
                    new CountDownLatch(blocked ? 1 : 0).await();
                    return false;
                })
                .sinkTo(new DiscardingSink<>());

        JobClient job = environment.executeAsync();
        CompletableFuture<?> end = job.getJobExecutionResult();
        try {
            while (true) {
                List<Progress.State> marks = List.copyOf(MARKS);
                if (marks.size() >= QUIET_MARKS) {
                    return marks;
                }
                assertThat(end).isNotDone();
                Thread.sleep(20);
            }
        } finally {
            CompletableFuture.allOf(job.cancel(), end)
                    .exceptionally(cancelled -> null)
                    .join();
        }
    }

    /** Only rows fill the network's buffers, so a mark is never held up. */
    private static void note(SourceMessage message, Collector<byte[]> load) {
        if (message instanceof ChangeBatch) {
            hasRead = true;
            MARKS.clear();
            load.collect(new byte[16 << 10]);
        } else if (hasRead && message instanceof Progress mark) {
            MARKS.add(mark.state());
        }
    }

    private static final class EndlessNumbers extends NumberSequenceSource {
        private static final long serialVersionUID = 1L;

        EndlessNumbers() {
            super(0, Long.MAX_VALUE - 1);
        }

        @Override
        public Boundedness getBoundedness() {
            return Boundedness.CONTINUOUS_UNBOUNDED;
        }
    }
}
