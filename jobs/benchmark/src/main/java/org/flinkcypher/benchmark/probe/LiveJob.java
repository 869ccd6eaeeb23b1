package org.flinkcypher.benchmark.probe;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;

/** The one job of this process: a count over live FOLLOWS relationships between implied people. */
final class LiveJob {
    static final String TABLE = "FOLLOWS";
    static final long EVERY = 100;

    /** The wall time at which the output was marked complete through each time. */
    static final ConcurrentSkipListMap<Long, Long> COMPLETED = new ConcurrentSkipListMap<>();

    /** The answer as of the end of each snapshot that changes it. */
    static final ConcurrentSkipListMap<Long, Long> COUNTS = new ConcurrentSkipListMap<>();

    private LiveJob() {}

    static JobClient start(String query, TableSettings table, PacedSource.Script script, Map<String, String> settings)
            throws Exception {
        GraphSchema schema = new GraphSchema(List.of(
                new TableSchema(
                        "Person",
                        TableSchema.Kind.IMPLIED_NODES,
                        List.of("Person"),
                        false,
                        Map.of("id", Type.STORED),
                        false,
                        "",
                        "",
                        true,
                        -1),
                new TableSchema(
                        TABLE,
                        TableSchema.Kind.RELATIONSHIPS,
                        List.of(TABLE),
                        false,
                        Map.of(),
                        false,
                        "Person",
                        "Person",
                        true,
                        -1)));
        GraphSource source = new LiveSource("paced", Set.of(TABLE), request -> new PacedSource(script, request));
        Graph graph = new Graph(schema, Map.of(TABLE, table), List.of(source));
        StreamExecutionEnvironment environment = environment(settings);
        CypherJob.plan(graph, Map.of("count", query), JobOptions.continuous(Duration.ofMillis(EVERY)))
                .addTo(environment)
                .get(0)
                .gathered()
                .sinkTo(new Recorder())
                .setParallelism(1);
        return environment.executeAsync();
    }

    static StreamExecutionEnvironment environment(Map<String, String> settings) {
        Configuration configuration = Configuration.fromMap(settings);
        configuration.setString("restart-strategy.type", "none");
        for (String address : List.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")) {
            configuration.setString(address, "127.0.0.1");
        }
        return StreamExecutionEnvironment.createLocalEnvironment(configuration);
    }

    private record Recorder() implements Sink<ResultMessage> {
        @Override
        public SinkWriter<ResultMessage> createWriter(WriterInitContext context) {
            return new SinkWriter<>() {
                private long count;

                @Override
                public void write(ResultMessage message, Context unused) {
                    if (message instanceof ResultMessage.Rows changes) {
                        for (int row = 0; row < changes.rows().size(); row++) {
                            count += changes.rows().column(0).bits(row)
                                    * changes.rows().weight(row);
                        }
                        COUNTS.put(message.time(), count);
                    } else {
                        COMPLETED.putIfAbsent(message.time(), System.currentTimeMillis());
                    }
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
