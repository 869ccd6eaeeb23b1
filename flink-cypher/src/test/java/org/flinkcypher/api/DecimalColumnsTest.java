package org.flinkcypher.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.time.Duration;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class DecimalColumnsTest {
    private static final JobOptions WATCH = JobOptions.continuous(Duration.ofMillis(10));

    private final StreamExecutionEnvironment env = LocalJobs.environment(2);

    @Test
    void aChangeOfScaleRetractsTheRowAsItWasWritten() throws Exception {
        DataStream<Row> rows = env.fromData(
                Types.ROW_NAMED(new String[] {"id", "amount", "at"}, Types.BIG_DEC, Types.BIG_DEC, Types.LONG),
                Row.of(new BigDecimal("1"), new BigDecimal("0.10"), 10L),
                Row.of(new BigDecimal("1.0"), new BigDecimal("0.1"), 20L),
                Row.of(new BigDecimal("2"), new BigDecimal("0.100"), 30L));
        CypherGraph graph =
                CypherGraph.of(Elements.nodes("Payment", rows).key("id").time("at"));
        String query = "MATCH (p:Payment) RETURN p.amount, sum(p.amount * 3)";

        assertThat(graph.run("sums", query, WATCH).executeAndCollect(100))
                .allMatch(row -> row.getField(0) instanceof BigDecimal && row.getField(1) instanceof BigDecimal)
                .map(Row::toString)
                .containsExactly("+I[0.10, 0.30]", "-D[0.10, 0.30]", "+I[0.1, 0.3]", "-D[0.1, 0.3]", "+I[0.1, 0.600]");
    }

    @Test
    void aTableKeepsDecimalsOrFails() {
        StreamTableEnvironment sql = StreamTableEnvironment.create(env);
        CypherTables cypher = new CypherTables(sql);
        Table rows = sql.sqlQuery("SELECT * FROM (VALUES (1, 12345678901234567.89)) AS t(id, amount)");
        CypherGraph graph = CypherGraph.of(cypher.nodes("Payment", rows).key("id"));

        Table total = cypher.run(graph, "total", "MATCH (p:Payment) RETURN p.amount + 0.11 AS total", WATCH);
        assertThat(ImmutableList.copyOf(total.execute().collect()))
                .containsExactly(Row.of(new BigDecimal("12345678901234568").setScale(18)));

        Table huge = cypher.run(graph, "huge", "MATCH (p:Payment) RETURN p.amount * 1e9 AS x", WATCH);
        assertThatThrownBy(() -> ImmutableList.copyOf(huge.execute().collect()))
                .hasStackTraceContaining("DECIMAL(38, 18) cannot hold");
    }
}
