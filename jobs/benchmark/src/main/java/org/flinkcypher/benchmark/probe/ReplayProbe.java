package org.flinkcypher.benchmark.probe;

import static org.flinkcypher.benchmark.probe.ReplaySource.FOLLOWS;
import static org.flinkcypher.benchmark.probe.ReplaySource.HAS_INTEREST;
import static org.flinkcypher.benchmark.probe.ReplaySource.INTEREST;
import static org.flinkcypher.benchmark.probe.ReplaySource.PERSON;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;

/**
 * Keeps a query current over the follows graph as a live stream, in a job that checkpoints. As for Flink SQL, the output
 * is summed, and printed before the first change and after the last. Arguments: the graph's folder, the query, and any
 * number of Flink settings as key=value.
 */
public final class ReplayProbe {
    private static final List<String> COLUMNS = new ArrayList<>();
    private static final Map<List<Object>, Long> UNPRINTED = new HashMap<>();
    private static volatile boolean loaded;

    private ReplayProbe() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, String> settings = new HashMap<>();
        for (String setting : List.of(arguments).subList(2, arguments.length)) {
            settings.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        StreamExecutionEnvironment environment = LiveJob.environment(settings);
        QueryOutput output = CypherJob.plan(
                        graph(arguments[0]),
                        Map.of("query", arguments[1]),
                        JobOptions.continuous(Duration.ofSeconds(1)))
                .addTo(environment)
                .get(0);
        COLUMNS.addAll(output.schema().columns());
        output.gathered().sinkTo(new Recorder()).setParallelism(1);
        environment.execute();
    }

    static boolean isLoaded() {
        return loaded;
    }

    static void printInitialAnswer() {
        print("null");
    }

    private static synchronized void add(List<Object> row, long weight) {
        UNPRINTED.merge(row, weight, (before, added) -> before + added == 0 ? null : before + added);
    }

    private static synchronized void print(String time) {
        StringBuilder out = new StringBuilder();
        UNPRINTED.forEach((values, weight) -> {
            ObjectNode row = Answer.JSON.createObjectNode();
            for (int c = 0; c < values.size(); c++) {
                row.putPOJO(COLUMNS.get(c), values.get(c));
            }
            out.append("{\"time\":" + time + ",\"diff\":" + weight + ",\"row\":" + row + "}\n");
        });
        UNPRINTED.clear();
        System.out.println(out + "{\"time\":" + time + "}");
    }

    private static Graph graph(String folder) {
        Map<String, Type> person = Map.of("id", Type.INTEGER, "name", Type.STRING, "age", Type.INTEGER);
        GraphSchema schema = new GraphSchema(List.of(
                table(PERSON, person, "", ""),
                table(INTEREST, Map.of("id", Type.INTEGER), "", ""),
                table(HAS_INTEREST, Map.of(), PERSON, INTEREST),
                table(FOLLOWS, Map.of(), PERSON, PERSON)));
        Map<String, TableSettings> settings = Map.of(
                PERSON, TableSettings.KEYED,
                INTEREST, TableSettings.KEYED,
                HAS_INTEREST, TableSettings.GROW_ONLY,
                FOLLOWS, TableSettings.KEYED);
        GraphSource source = new LiveSource(
                "replay",
                Set.of(PERSON, INTEREST, HAS_INTEREST, FOLLOWS),
                request -> new ReplaySource(folder, request));
        return new Graph(schema, settings, List.of(source));
    }

    private static TableSchema table(String name, Map<String, Type> properties, String from, String to) {
        TableSchema.Kind kind = from.isEmpty() ? TableSchema.Kind.NODES : TableSchema.Kind.RELATIONSHIPS;
        return new TableSchema(name, kind, List.of(name), false, properties, false, from, to, name.equals(FOLLOWS), -1);
    }

    private record Recorder() implements Sink<ResultMessage> {
        @Override
        public SinkWriter<ResultMessage> createWriter(WriterInitContext context) {
            return new SinkWriter<>() {
                @Override
                public void write(ResultMessage message, Context unused) {
                    if (message instanceof ResultMessage.Rows changes) {
                        for (int row = 0; row < changes.rows().size(); row++) {
                            add(changes.rows().row(row), changes.rows().weight(row));
                        }
                    } else {
                        loaded = true;
                    }
                }

                @Override
                public void flush(boolean endOfInput) {
                    if (endOfInput) {
                        print("1");
                    }
                }

                @Override
                public void close() {}
            };
        }
    }
}
