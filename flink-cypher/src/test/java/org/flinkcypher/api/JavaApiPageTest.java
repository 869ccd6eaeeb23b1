package org.flinkcypher.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.flinkcypher.function.UserFunction;
import org.junit.jupiter.api.Test;

/** Runs the snippets of docs/java-api.md, and checks that the page shows them as they stand here. */
class JavaApiPageTest {
    private final StreamExecutionEnvironment env = LocalJobs.environment(2);

    @Test
    void thePageShowsTheseSnippets() throws IOException {
        String page = Files.readString(Path.of("../docs/java-api.md"));
        String source = Files.readString(Path.of("src/test/java/org/flinkcypher/api/JavaApiPageTest.java"))
                + Files.readString(Path.of("../jobs/src/test/java/org/flinkcypher/jobs/source/GraphFilesTest.java"));
        List<String> snippets = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(page)
                .results()
                // SeparateProgramTest runs the first, which is a whole program.
                .skip(1)
                .map(block -> block.group(1).replaceAll("\\s", ""))
                .toList();
        assertThat(snippets).hasSize(7);
        assertThat(source.replace("static final class", "final class").replaceAll("\\s", ""))
                .contains(snippets);
    }

    private CypherGraph payments() {
        DataStream<Row> accounts = env.fromData(
                Types.ROW_NAMED(new String[] {"id", "name"}, Types.INT, Types.STRING),
                Row.of(1, "Ada"),
                Row.of(2, "Noor"));
        DataStream<Row> payments = env.fromData(
                Types.ROW_NAMED(
                        new String[] {"payer", "payee", "amount", "at"}, Types.INT, Types.INT, Types.LONG, Types.LONG),
                Row.of(1, 2, 100L, 1_000L),
                Row.of(1, 2, 20L, 30_000L),
                Row.of(2, 1, 5L, 70_000L));

        CypherGraph graph = CypherGraph.of(
                Elements.nodes("Account", accounts).key("id"),
                Elements.relationships("PAID", payments)
                        .from("Account", "payer")
                        .to("Account", "payee")
                        .time("at")
                        .retain(Duration.ofMinutes(1)));
        return graph;
    }

    @Test
    void aContinuousQueryGivesAChangelog() throws Exception {
        CypherGraph graph = payments();
        DataStream<Row> totals = graph.run(
                "totals",
                "MATCH (a:Account)-[p:PAID]->() RETURN a.name AS name, sum(p.amount) AS total",
                JobOptions.continuous(Duration.ofSeconds(1)));
        assertThat(totals.executeAndCollect(100))
                .map(Row::toString)
                .containsExactly(
                        "+I[Ada, 100]", "-D[Ada, 100]", "+I[Ada, 120]", "-D[Ada, 120]", "+I[Ada, 20]", "+I[Noor, 5]");
    }

    @Test
    void aBatchQueryTakesParametersAndColumnTypes() throws Exception {
        CypherGraph graph = payments();
        DataStream<Row> large = graph.run(
                "large",
                "MATCH ()-[p:PAID]->() WHERE p.amount > $least RETURN p.amount, datetime({epochMillis: p.at}) ORDER BY p.at",
                JobOptions.batch(45_000).withParameters(Map.of("least", 10)),
                List.of(Types.INT, Types.INSTANT));
        assertThat(large.executeAndCollect(100))
                .containsExactly(Row.of(100, Instant.ofEpochSecond(1)), Row.of(20, Instant.ofEpochSecond(30)));
    }

    @Test
    void twoRunsOfOneGraphShareAJob() throws Exception {
        CypherGraph graph = payments();
        DataStream<Row> payments =
                graph.run("payments", "MATCH ()-[p:PAID]->() RETURN count(p)", JobOptions.batch(45_000));
        DataStream<Row> large = graph.run(
                "large",
                "MATCH ()-[p:PAID]->() WHERE p.amount > 50 RETURN p.amount",
                JobOptions.continuous(Duration.ofSeconds(1)));

        assertThat(payments.map(Row::toString).union(large.map(Row::toString)).executeAndCollect(100))
                .containsExactlyInAnyOrder("+I[2]", "+I[100]", "-D[100]");
    }

    @Test
    void sqlFeedsAGraphAndQueriesItsAnswer() throws Exception {
        StreamTableEnvironment sql = StreamTableEnvironment.create(env);
        CypherTables cypher = new CypherTables(sql);
        Table edges = sql.sqlQuery("SELECT * FROM (VALUES (1, 2), (2, 3), (2, 4), (5, 2)) AS t(src, dst)");
        CypherGraph graph = CypherGraph.of(
                cypher.relationships("FOLLOWS", edges).from("Person", "src").to("Person", "dst"));

        Table reach = cypher.run(
                graph,
                "reach",
                "MATCH (a)-[:FOLLOWS]->()-[:FOLLOWS]->(c) RETURN a.id AS person, count(c) AS people",
                JobOptions.continuous(Duration.ofSeconds(1)));
        sql.createTemporaryView("reach", reach);
        Table total = sql.sqlQuery("SELECT SUM(people) FROM reach");

        List<Row> rows = new ArrayList<>();
        try (CloseableIterator<Row> changes = total.execute().collect()) {
            changes.forEachRemaining(rows::add);
        }
        assertThat(rows).last().isEqualTo(Row.ofKind(RowKind.UPDATE_AFTER, 4L));
    }

    @Test
    void aFunctionOfOnesOwnIsCalledByItsName() {
        assertThat(CypherLiteral.parse("[acme.initials('Ada King'), acme.initials(null)]"))
                .isEqualTo(Arrays.asList("AK", null));
    }

    public static final class Initials implements UserFunction {
        @Override
        public String name() {
            return "acme.initials";
        }

        @Override
        public int arguments() {
            return 1;
        }

        @Override
        public Object apply(List<Object> arguments) {
            return arguments.get(0) instanceof String name ? name.replaceAll("(\\S)\\S*\\s*", "$1") : null;
        }
    }
}
