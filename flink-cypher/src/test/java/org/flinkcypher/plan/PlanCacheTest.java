package org.flinkcypher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.cost.Statistics;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;

class PlanCacheTest {
    private static final String QUERY = "MATCH (a {id: $id})-->(b) WHERE b.v IN $values RETURN b.id LIMIT $limit";

    private final PlanCache cache = new PlanCache(new Statistics(TestGraph.OPEN, Samples.NONE));

    @Test
    void onePlanServesAllValuesThatAPropertyIsComparedWith() {
        PlanCache.Planned first = plan(1L, List.of(1L), 5);
        PlanCache.Planned second = plan("other", List.of(1L), 5);
        assertThat(second.template()).isSameAs(first.template());
        assertThat(second.dataflow().steps()).isNotEqualTo(first.dataflow().steps());
        assertThat(plan(1L, List.of(1L), 5).dataflow()).isEqualTo(first.dataflow());
    }

    @Test
    void otherValuesGetTheirOwnPlans() {
        PlanCache.Template first = plan(1L, List.of(1L), 5).template();
        assertThat(plan(1L, List.of(1.0), 5).template()).isNotSameAs(first);
        assertThat(plan(1L, List.of(1L), 6).template()).isNotSameAs(first);
    }

    @Test
    void aKnownQueryIsStillRefusedForABadParameter() {
        plan(1L, List.of(), 5);
        assertThatThrownBy(() -> plan(1L, List.of(), -1))
                .isInstanceOf(QueryException.class)
                .hasMessageContaining("LIMIT");
    }

    @Test
    void aLimitMayCompareAProperty() {
        String query = "UNWIND [1, 2] AS i RETURN i LIMIT size([x IN [{a: 1}, {a: 2}] WHERE x.a > 1])";
        PlanOptions options = new PlanOptions(PlanOptions.Mode.RESIDENT, Map.of(), 0, 0, true);
        assertThat(cache.plan(query, options).dataflow().explain()).contains("limit 1");
    }

    private PlanCache.Planned plan(Object id, List<Object> values, long limit) {
        Map<String, Object> parameters = Map.of("id", id, "values", values, "limit", limit);
        return cache.plan(QUERY, new PlanOptions(PlanOptions.Mode.RESIDENT, parameters, 0, 0, true));
    }

    @Test
    void aPropertyWithFewValuesHasAPlanForEach() {
        PlanCache sampled = new PlanCache(new Statistics(
                new GraphSchema(List.of(new TableSchema(
                        "Account",
                        TableSchema.Kind.NODES,
                        List.of("Account"),
                        false,
                        Map.of("id", Type.INTEGER, "kind", Type.INTEGER),
                        false,
                        "",
                        "",
                        false,
                        100_000))),
                (table, field) -> LongStream.range(0, Samples.ROWS)
                        .<Object>mapToObj(row -> field.property().equals("id") ? row : row % 3)
                        .toList()));
        PlanOptions options = new PlanOptions(PlanOptions.Mode.RESIDENT, Map.of(), 0, 0, true);
        Function<String, PlanCache.Template> template =
                test -> sampled.plan("MATCH (a:Account) WHERE " + test + " RETURN count(*)", options)
                        .template();

        assertThat(template.apply("a.id = 1")).isSameAs(template.apply("a.id = 2"));
        assertThat(template.apply("a.kind = 1")).isNotSameAs(template.apply("a.kind = 2"));
        assertThat(template.apply("a.id = true")).isNotSameAs(template.apply("a.id = false"));
    }
}
