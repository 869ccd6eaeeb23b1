package org.flinkcypher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.error.CypherException;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.Position;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Type;
import org.flinkcypher.local.ResidentGraph;
import org.flinkcypher.local.TableReader;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An error's code, its place in the text, and the row that it names. A ~ in a query marks the place. */
class ErrorPlacesTest {
    private static final GraphSchema SCHEMA = new GraphSchema(List.of(
            new TableSchema(
                    "A",
                    TableSchema.Kind.NODES,
                    List.of("A"),
                    false,
                    Map.of("x", Type.STORED, "name", Type.STORED),
                    false,
                    "",
                    "",
                    true,
                    -1),
            new TableSchema(
                    "T",
                    TableSchema.Kind.RELATIONSHIPS,
                    List.of("T"),
                    false,
                    Map.of("w", Type.STORED),
                    false,
                    "A",
                    "A",
                    true,
                    -1)));

    private static ResidentGraph graph() {
        TestGraph graph = new TestGraph(SCHEMA);
        Ids ids = Ids.of(SCHEMA, "A");
        graph.putNode("A", ids.id(7), List.of("A"), Map.of("x", 0L, "name", "ada"));
        graph.putNode("A", ids.id(List.of(8L, 9L)), List.of("A"), Map.of("x", Long.MAX_VALUE));
        graph.put("T", new TestGraph.Row(1, List.of("T"), ids.id(7), ids.id(List.of(8L, 9L)), Map.of("w", 0L)));
        TableReader reader = (tables, rows) ->
                IntStream.range(0, tables.size()).forEach(table -> rows.accept(table, graph.batch(tables.get(table))));
        return new ResidentGraph(SCHEMA, reader, 2, true);
    }

    private static CypherException failure(ResidentGraph graph, String marked) {
        CypherException failure =
                catchThrowableOfType(CypherException.class, () -> graph.execute(marked.replace("~", ""), Map.of(), 0));
        assertThat(failure.position()).as(failure.getMessage()).isEqualTo(new Position(1, marked.indexOf('~') + 1));
        return failure;
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            MATCH (a:A) RETURN 1 / 2 + sum(10 ~/ a.x) => DIVISION_BY_ZERO => node A 7, a.x = 0
            MATCH (a:A) WHERE a.x > 1 AND a.x ~+ 1 > 0 RETURN count(*) => VALUE_OUT_OF_RANGE => node A [8, 9]
            MATCH (a:A) RETURN [i IN [1, 2] | ~toUpper(a.x) + i] AS l => TYPE_MISMATCH => node A
            MATCH (a:A) RETURN CASE WHEN a.x = 0 THEN ~left(a.name, a.x - 1) END AS l => INVALID_ARGUMENT => a.name = 'ada'
            MATCH (a:A) WHERE ~a.name RETURN count(*) => TYPE_MISMATCH => a.name = 'ada'
            MATCH (a:A) RETURN count(*), a.x, ~sum(a.name) => TYPE_MISMATCH => a.x = 0
            MATCH (a:A), (b:A) RETURN ~sum(a.x) => VALUE_OUT_OF_RANGE => overflow
            MATCH (a:A) OPTIONAL MATCH (a)-[t:T]->(b) WHERE b.x ~/ (t.w + a.x) > 0 RETURN b => DIVISION_BY_ZERO => t.w = 0
            MATCH p = (a:A)-[:T*]->(b) WHERE all(t IN relationships(p) WHERE 1 ~/ t.w > 0) RETURN b => DIVISION_BY_ZERO => node A
            MATCH (a:A)-[:T]->(b) WHERE 1 + 1 ~/ a.x > 0 AND b.x > 0 RETURN b => DIVISION_BY_ZERO => node A 7
            RETURN ~nope(1) => UNKNOWN_FUNCTION => nope
            RETURN ~x => UNKNOWN_VARIABLE => x
            RETURN ~$x => MISSING_PARAMETER => x
            ~CREATE (a) => NOT_SUPPORTED => CREATE
            RETURN 1 ~2 => SYNTAX_ERROR => line 1
            """)
    void namesThePlaceAndTheRow(String marked, ErrorCode code, String words) {
        try (ResidentGraph graph = graph()) {
            CypherException failure = failure(graph, marked);
            assertThat(failure.code()).isEqualTo(code);
            assertThat(failure).hasMessageContaining(words);
        }
    }

    @Test
    void aKeptPlanPointsIntoTheTextAtHand() {
        try (ResidentGraph graph = graph()) {
            assertThat(failure(graph, "MATCH (a:A) WHERE a.name > 'a' RETURN 1 ~/ a.x AS y"))
                    .hasMessageContaining("'a' RETURN");
            assertThat(failure(graph, "MATCH (a:A) WHERE a.name > 'aaa' RETURN 1 ~/ a.x AS y"))
                    .hasMessageContaining("'aaa' RETURN");
        }
    }

    @Test
    void placesNeitherStopSharingNorChangeTheFingerprint() {
        PlanOptions options = new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 10, true);
        NamedQuery first = new NamedQuery("first", "MATCH (a:A) RETURN 1 / a.x AS y");
        String spaced = "MATCH (a:A)\n  RETURN 1 / a.x AS y";
        Dataflow alone = Planner.plan(List.of(first), SCHEMA, options);

        assertThat(Planner.plan(List.of(first, new NamedQuery("second", spaced)), SCHEMA, options)
                        .steps())
                .isEqualTo(alone.steps());
        assertThat(Planner.plan(List.of(new NamedQuery("first", spaced)), SCHEMA, options)
                        .fingerprint())
                .isEqualTo(alone.fingerprint());
    }
}
