package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.flinkcypher.api.CypherGraph;
import org.flinkcypher.api.JobOptions;
import org.junit.jupiter.api.Test;

class GraphFilesTest {
    @Test
    void twoQueriesReadOneDefinition() throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(
                2,
                Configuration.fromMap(Map.of(
                        "rest.bind-address",
                        "127.0.0.1",
                        "jobmanager.bind-host",
                        "127.0.0.1",
                        "taskmanager.bind-host",
                        "127.0.0.1")));
        CypherGraph graph = GraphFiles.load(env, "examples/payments/graph.yaml");
        Map<String, DataStream<Row>> answers = graph.runAll(
                "bank",
                Map.of(
                        "rings",
                        "MATCH (a {name: 'bakery'})-[:PAID*3]->(a) RETURN a.id",
                        "large",
                        "MATCH ()-[p:PAID]->() WHERE p.amount > 890 RETURN p.amount"),
                JobOptions.continuous(Duration.ofMinutes(1)));
        CloseableIterator<Row> rings = answers.get("rings").collectAsync();
        CloseableIterator<Row> large = answers.get("large").collectAsync();
        env.executeAsync();

        CompletableFuture<List<Row>> ringRows = CompletableFuture.supplyAsync(() -> ImmutableList.copyOf(rings));
        assertThat(ImmutableList.copyOf(large)).containsExactly(Row.of(900L));
        assertThat(ringRows.get()).containsExactly(Row.of(1L), Row.ofKind(RowKind.DELETE, 1L));
    }
}
