package org.flinkcypher.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Type;
import org.flinkcypher.operator.LaterChangesSpec;
import org.flinkcypher.operator.join.JoinSpec;
import org.junit.jupiter.api.Test;

/** Plans in {@code watch} that must hold up whatever the first rows suggest. */
class PlanChoiceTest {
    private static final GraphSchema GRAPH =
            new GraphSchema(List.of(nodes("N", 60_000, false), edges("E", "N", "N", 75_000)));
    private static final GraphSchema OWNERS = new GraphSchema(List.of(
            nodes("Person", 69_000, false),
            nodes("Company", 10_000, false),
            nodes("Account", -1, true),
            new TableSchema(
                    "PersonOwns",
                    TableSchema.Kind.RELATIONSHIPS,
                    List.of("OWNS"),
                    false,
                    Map.of(),
                    false,
                    "Person",
                    "Company",
                    true,
                    60_000),
            edges("OWNS", "Company", "Company", 13_000),
            edges("HOLDS", "Company", "Account", 21_000)));
    private static final String CLIQUE =
            "MATCH (a)-[:E]->(b)-[:E]->(c)-[:E]->(d), (a)-[:E]->(c), (a)-[:E]->(d), (b)-[:E]->(d) RETURN count(*)";

    @Test
    void aCliqueIsIntersectedWhereOneHubHasMostRelationships() {
        assertThat(explain(CLIQUE, GRAPH, endsWithAHubInEvery(3))).contains("by intersection");
    }

    @Test
    void aCliqueIsIntersectedWhereAHubHasYetToCome() {
        assertThat(explain(CLIQUE, GRAPH, endsWithAHubInEvery(Samples.ROWS))).contains("by intersection");
    }

    @Test
    void theTermsOfADeltaPlanShareTheStepsWithWhichTheyBegin() {
        String query =
                "MATCH (a)-[:E]->(b), (a)-[:E]->(c), (a)-[:E]->(d), (b)-[:E]->(c), (b)-[:E]->(d), (c)-[:E]->(d) RETURN count(*)";
        List<Step> steps = plan(query, GRAPH, Samples.NONE).steps();

        assertThat(steps)
                .filteredOn(step -> step.spec() instanceof LaterChangesSpec)
                .anyMatch(step -> steps.get(step.inputs().get(0).step()).spec() instanceof JoinSpec join
                        && join.kind() == JoinSpec.Kind.INTERSECT);
    }

    @Test
    void trailsAreSearchedFromTheFewerStartsEvenIfThoseChange() {

        String query =
                "MATCH (p:Person)-[os:OWNS*]->(:Company)-[:HOLDS]->(a:Account {flagged: true}) RETURN p, a, count(*)";

        assertThat(explain(query, OWNERS, endsWithAHubInEvery(Samples.ROWS)))
                .contains("PathSearch ()<-[os:OWNS*1..]-(p)");
    }

    @Test
    void endsAreReachedFromTheFewerStartsEvenIfEachHasManyFirstSteps() {
        String query =
                "MATCH (p:Person)-[:OWNS*]->(:Company)-[:HOLDS]->(a:Account {flagged: true}) RETURN a, count(DISTINCT p)";

        assertThat(explain(query, OWNERS, endsWithAHubInEvery(Samples.ROWS))).contains("Reach ()<-[:OWNS*1..]-(p)");
    }

    private static Samples endsWithAHubInEvery(int rows) {
        return (table, field) -> field.kind() == Field.Kind.PROPERTY
                ? List.of()
                : IntStream.range(0, Samples.ROWS)
                        .<Object>mapToObj(row -> row % rows == 0 ? 0 : row)
                        .toList();
    }

    private static String explain(String query, GraphSchema graph, Samples samples) {
        return plan(query, graph, samples).explain();
    }

    private static Dataflow plan(String query, GraphSchema graph, Samples samples) {
        PlanOptions options = new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1000, true, samples);
        return Planner.plan(List.of(new NamedQuery("query", query)), graph, options);
    }

    private static TableSchema nodes(String label, long rows, boolean changing) {
        return new TableSchema(
                label,
                TableSchema.Kind.NODES,
                List.of(label),
                false,
                Map.of("flagged", Type.BOOLEAN),
                false,
                "",
                "",
                changing,
                rows);
    }

    private static TableSchema edges(String type, String from, String to, long rows) {
        return new TableSchema(
                type, TableSchema.Kind.RELATIONSHIPS, List.of(type), false, Map.of(), false, from, to, true, rows);
    }
}
