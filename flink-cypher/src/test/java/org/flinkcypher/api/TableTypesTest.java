package org.flinkcypher.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableTypesTest {
    private final StreamTableEnvironment sql = StreamTableEnvironment.create(LocalJobs.environment(1));
    private final CypherTables cypher = new CypherTables(sql);
    private final Table things = sql.sqlQuery("""
        SELECT 1 AS id, CAST(2 AS SMALLINT) AS tiny, CAST(0.1 AS FLOAT) AS ratio, 12.50 AS price, TRUE AS sold, DATE '2026-03-02' AS made,
          TIME '09:30:00' AS opens, TIMESTAMP '2026-03-02 09:30:00.123' AS seen, TO_TIMESTAMP_LTZ(1500, 3) AS sent,
          ARRAY[1.5, 2.5] AS sizes, MAP['a', 1] AS counts, CAST(ROW(7, 'x') AS ROW<n INT, s STRING>) AS part
        """);
    private final CypherGraph graph = CypherGraph.of(
            cypher.nodes("Thing", things).key("id"),
            cypher.relationships("IN", things).from("Thing", "id").to("Box", "tiny"));

    @Test
    void aPropertyComesBackAsItWentIn() {
        List<String> names = things.getResolvedSchema().getColumnNames();
        String query = names.stream()
                .map(name -> "t." + name + " AS " + name)
                .collect(Collectors.joining(", ", "MATCH (t:Thing) RETURN ", ""));
        Table answer = cypher.run(graph, "things", query, JobOptions.batch());

        assertThat(answer.getResolvedSchema().getColumnDataTypes())
                .map(DataType::getLogicalType)
                .isEqualTo(Lists.transform(
                        things.getResolvedSchema().getColumnDataTypes(),
                        type -> type.getLogicalType().copy(true)));
        assertThat(ImmutableList.copyOf(answer.execute().collect()))
                .map(Row::toString)
                .containsExactly(
                        "+I[1, 2, 0.1, 12.50, true, 2026-03-02, 09:30, 2026-03-02T09:30:00.123, 1970-01-01T00:00:01.500Z, [1.5, 2.5], {a=1}, +I[7, x]]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        MATCH (t:Thing) RETURN max(t.seen)                                     | TIMESTAMP(3)
        MATCH (t:Thing) WITH t.id AS id RETURN id                              | INT
        MATCH (t:Thing) RETURN sum(t.id)                                       | BIGINT
        MATCH (t:Thing) RETURN avg(t.id)                                       | DOUBLE
        MATCH (t:Thing) RETURN t.price * 2                                     | DECIMAL(38, 18)
        MATCH (t:Thing) RETURN collect(t.sold)                                 | ARRAY<BOOLEAN>
        MATCH (b:Box) RETURN b.id                                              | BIGINT
        MATCH (t:Thing) RETURN t.id AS n UNION MATCH (t) RETURN t.tiny AS n    | BIGINT
        MATCH (t:Thing) RETURN t.id AS n UNION RETURN 1099511627776 AS n       | BIGINT
        MATCH (t:Thing) RETURN t.id AS n UNION MATCH (t) RETURN t.seen AS n    | STRING
        MATCH (t:Thing) RETURN t                                               | STRING
        """)
    void aComputedColumnHasATypeForAllItsValues(String query, String type) {
        assertThat(CypherTables.check(graph, "query", query, JobOptions.batch(), null)
                        .getChildren())
                .singleElement()
                .hasToString(type);
    }
}
