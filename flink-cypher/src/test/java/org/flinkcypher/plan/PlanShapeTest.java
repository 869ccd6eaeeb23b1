package org.flinkcypher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Type;
import org.junit.jupiter.api.Test;

/** What the planner's rewrites do to a plan, and where they must hold back. */
class PlanShapeTest {
    private static final GraphSchema SCHEMA = new GraphSchema(List.of(
            table("Person", TableSchema.Kind.NODES, "", "", false, 1_000),
            table("City", TableSchema.Kind.NODES, "", "", false, 10),
            table("KNOWS", TableSchema.Kind.RELATIONSHIPS, "Person", "Person", true, 50_000),
            table("LIVES_IN", TableSchema.Kind.RELATIONSHIPS, "Person", "City", true, 1_000)));

    @Test
    void readsOnlyTheColumnsInUse() {
        assertThat(plan("MATCH (a:Person)-[r:KNOWS]->(b) WHERE a.v > 1 RETURN b.name")
                        .tables())
                .extracting(TableProjection::table, table -> Set.copyOf(table.fields()))
                .containsExactlyInAnyOrder(
                        tuple("KNOWS", Set.of(Field.START, Field.END)),
                        tuple("Person", Set.of(Field.ID, Field.property("v"), Field.property("name"))));
    }

    @Test
    void movesFiltersToTheScanAndRaisesTheirErrorsLast() {
        assertThat(inputOf("Filter b.v > 0", "MATCH (a)-[:KNOWS]->(b) WITH * WHERE b.v > 0 RETURN a.id"))
                .matches("Rows of #\\d+|Scan Person.*");
        assertThat(explain("MATCH (a)-[:KNOWS]->(b) WHERE 1 / b.v > 0 RETURN a.id"))
                .containsSubsequence("raise(", "Filter try((1 / b.v) > 0, true)");
    }

    @Test
    void startsAtTheSelectiveNode() {
        String query = "MATCH (a)-[:KNOWS]->(b {id: 7})-[:LIVES_IN]->(c) RETURN a.name, c.name";
        assertThat(explain(query)).containsSubsequence("Expand (b)<-[:KNOWS]-(a)", "b.id = 7");
    }

    @Test
    void startsWhereAHintSays() {
        String query = "MATCH (a:Person {name: 'x'})-[:KNOWS]->(b)-[r:KNOWS]->(c {id: 7}) %s RETURN a.v, c.v";
        assertThat(explain(query.formatted("USING INDEX a:Person(name)")))
                .containsSubsequence("Expand (b)-[r:KNOWS]->(c)", "Expand (a)-[:KNOWS]->(b)");
        assertThat(explain(query.formatted("USING SCAN c:Person")))
                .containsSubsequence("Expand (b)<-[:KNOWS]-(a)", "Expand (c)<-[r:KNOWS]-(b)");
    }

    @Test
    void joinsWhereAHintSays() {
        String query =
                "MATCH (a {id: 7})-[:KNOWS]->(b)-[:KNOWS]->(c)-[:KNOWS]->(d)-[:LIVES_IN]->(e) %s RETURN a.name, e.name";
        assertThat(lastExpand(query.formatted("USING JOIN ON b"))).startsWith("Expand (b)");
        assertThat(lastExpand(query.formatted("USING JOIN ON c"))).startsWith("Expand (c)");
        assertThat(lastExpand(query.formatted("USING JOIN ON d"))).startsWith("Expand (d)");
        assertThat(explain(query.formatted("USING JOIN ON e")))
                .as("nothing lies beyond e")
                .isEqualTo(explain(query.formatted("")));
    }

    @Test
    void bindingsThatMayBeTemporalTextStillMeetTheirRowsByKey() {
        GraphSchema schema = new GraphSchema(Lists.asList(
                table("sets", TableSchema.Kind.BINDINGS, "", "", true, 1_000),
                SCHEMA.tables().toArray(TableSchema[]::new)));
        for (String pattern : List.of("(a:Person {v: $v})", "(a)-[:KNOWS {v: $v}]->()")) {
            assertThat(Planner.plan(
                                    List.of(new NamedQuery("query", "MATCH " + pattern + " RETURN a.name")),
                                    schema,
                                    options())
                            .explain())
                    .contains("reading(")
                    .doesNotContain("product");
        }
    }

    @Test
    void seeksWhereAPropertyEqualsSomethingBound() {
        assertThat(explain("MATCH (a:Person), (c:City) WHERE c.name = a.name RETURN a.id, c.id"))
                .contains("NodeSeek")
                .doesNotContain("product");
        assertThat(explain("MATCH (a:Person), (c:Person) WHERE c.id = a.id OR c.id = a.v RETURN a.id, c.id"))
                .contains("NodeSeek")
                .doesNotContain("product");
        assertThat(explain("MATCH (a:Person), (c:City) WHERE c.id = a.id OR c.v = a.v RETURN a.id, c.id"))
                .contains("product");
    }

    @Test
    void buildsACollectedListOnlyWhereItIsRead() {
        String collected = "MATCH (a)-[:KNOWS]->(b) WITH a, collect(DISTINCT b) AS l ";
        for (String use : List.of(
                "UNWIND l AS x RETURN x.id",
                "RETURN size([x IN l WHERE (x)-[:KNOWS]->(a)])",
                "MATCH (a)<-[:KNOWS]-(c) WHERE c IN l RETURN c.id",
                "OPTIONAL MATCH (a)<-[:KNOWS]-()<-[:KNOWS]-(c) WHERE NOT c IN l RETURN c.id")) {
            assertThat(explain(collected + use)).as(use).doesNotContain("collect(DISTINCT _");
        }
        assertThat(explain(collected + "UNWIND l AS x RETURN x.id, l")).contains("collect(DISTINCT _");
        assertThat(explain("MATCH (a) WITH a, [(a)-[:KNOWS]->(b) | b.v] AS unread RETURN a.id"))
                .doesNotContain("KNOWS");
    }

    @Test
    void keepsNoPartialPathsOfACycle() {
        assertThat(explain("MATCH (a)-[r:KNOWS]->(b)-[:KNOWS]->(c)-[:KNOWS]->(a) RETURN id(r), b.id, c.id"))
                .contains("as it was")
                .doesNotContain("state: rows");
    }

    @Test
    void keepsOnlyTheMatchesOfACliqueThatHaveALoop() {
        String plan = explain("MATCH (a)-[:KNOWS]->(b)-[:KNOWS]->(c)-[:KNOWS]->(a) RETURN a.id, b.id, c.id");

        assertThat(plan.substring(0, plan.indexOf("Filter (_")))
                .contains("as it was")
                .doesNotContain("state: rows");
        assertThat(plan).containsSubsequence("state: rows", "Filter NOT ((a <> b)");
    }

    @Test
    void comparesNoRelationshipsThatTheConditionsKeepApart() {
        String query = "MATCH (a)-[q:KNOWS]->(b)<-[r:KNOWS]-(c) WHERE %s RETURN a.id, c.id";

        assertThat(explain(query.formatted("a <> b"))).contains("q <> r");
        assertThat(explain(query.formatted("a <> c"))).doesNotContain("q <> r");
        assertThat(explain(query.formatted("a.id < c.id"))).doesNotContain("q <> r");
    }

    @Test
    void tellsNodesApartBeforeFetchingThePropertiesThatOrderThem() {
        assertThat(
                        explain(
                                "MATCH (a {id: 1})-[:KNOWS]->(b)-[:KNOWS]->(d), (a)-[:KNOWS]->(c)-[:KNOWS]->(d) WHERE b.id < c.id RETURN d.id"))
                .contains("b <> c");
    }

    @Test
    void replicatesEdgesOnlyToListPaths() {
        assertThat(plan("MATCH (a {id: 1})-[:KNOWS*1..4]->(b) RETURN b.id").rebuildsOnRestore())
                .isFalse();
        assertThat(explain("MATCH (a {id: 1})-[:KNOWS*]->(b) RETURN DISTINCT b.id"))
                .contains("Reach")
                .doesNotContain("replicated");
        assertThat(explain("MATCH (a {id: 1})-[:KNOWS*]->(b) RETURN b.id")).contains("trails");
    }

    @Test
    void sharesEqualWorkBetweenQueries() {
        NamedQuery first = new NamedQuery("first", "MATCH (a)-[:KNOWS]->(b) RETURN b.name, count(*)");
        NamedQuery second = new NamedQuery("second", "MATCH (x)-[:KNOWS]->(y) RETURN y.name, count(*)");
        assertThat(Planner.plan(List.of(first, second), SCHEMA, options()).steps())
                .isEqualTo(plan(first.text()).steps());
    }

    @Test
    void fingerprintsFollowThePlan() {
        String query = "MATCH (a)-[:KNOWS]-(b)-[:KNOWS]-(c) WHERE a.v = %s RETURN count(*)";
        assertThat(plan(query.formatted("1")).fingerprint())
                .isEqualTo(plan(query.formatted("1")).fingerprint())
                .isNotEqualTo(plan(query.formatted("'1'")).fingerprint());
    }

    @Test
    void bothDirectionsOfAHopSeeTheSameDraw() {
        String query =
                "MATCH (a:Person), (:Person) WITH a WHERE rand() < 0.5 MATCH (a)-[:KNOWS]-(b) RETURN id(a), id(b)";
        PlanOptions batch = new PlanOptions(PlanOptions.Mode.BATCH, Map.of(), 0, 0, true);
        String plan = Planner.plan(List.of(new NamedQuery("query", query)), SCHEMA, batch)
                .explain();
        assertThat(plan.lines()).filteredOn(line -> line.contains("Expand")).hasSize(2);
        assertThat(plan).containsOnlyOnce("rand()");
    }

    @Test
    void refusesWhatCannotBeKeptCurrent() {
        assertRefused("MATCH (a) RETURN rand()", "rand()", "column 18");
        assertRefused("MATCH (a) RETURN $missing", "$missing", "column 18");
        assertRefused("MATCH ()" + "-[*16]->()".repeat(7) + " RETURN 1", "at most 100 hops", "column 1");
    }

    private static void assertRefused(String query, String... parts) {
        assertThatThrownBy(() -> plan(query)).isInstanceOf(QueryException.class).hasMessageContainingAll(parts);
    }

    private static String lastExpand(String query) {
        return explain(query)
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("Expand"))
                .findFirst()
                .orElseThrow();
    }

    private static String inputOf(String operator, String query) {
        return explain(query)
                .lines()
                .map(String::strip)
                .dropWhile(line -> !line.startsWith(operator))
                .skip(1)
                .findFirst()
                .orElseThrow();
    }

    private static String explain(String query) {
        return plan(query).explain();
    }

    private static Dataflow plan(String query) {
        return Planner.plan(List.of(new NamedQuery("query", query)), SCHEMA, options());
    }

    private static PlanOptions options() {
        return new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1000, true);
    }

    private static TableSchema table(
            String name, TableSchema.Kind kind, String from, String to, boolean changing, long rows) {
        Map<String, Type> properties = new TreeMap<>(Map.of("id", Type.STORED, "name", Type.STORED, "v", Type.STORED));
        return new TableSchema(name, kind, List.of(name), false, properties, false, from, to, changing, rows);
    }
}
