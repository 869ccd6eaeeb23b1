package org.flinkcypher.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IdsTest {
    private static GraphSchema schema(String... names) {
        return new GraphSchema(Arrays.stream(names)
                .map(name -> new TableSchema(
                        name, TableSchema.Kind.NODES, List.of(name), false, Map.of(), false, "", "", true, -1))
                .toList());
    }

    private final Ids ids = Ids.of(schema("Person"), "Person");

    @Test
    void aKeyHasOneIdHoweverItIsSpelt() {
        assertThat(List.of(ids.id("7"), ids.id((Object) 7L), ids.id(List.of("7")), ids.id((Object) 7.0)))
                .containsOnly(ids.id(7));
        assertThat(ids.id(List.of("1", 2L))).isEqualTo(ids.id(1, 2));
        assertThat(ids.id("-5")).isEqualTo(ids.id(-5));
        assertThat(ids.id(List.of(1L << 40, "2"))).isEqualTo(ids.id(1L << 40, 2));
    }

    /** Stored ids depend on it: release 0.1.0 read a decimal as an integer, as text beyond 64 bits, or as a float. */
    @Test
    void aDecimalKeyHasTheIdOfWhatItEquals() {
        Map<String, Object> same = Map.of(
                "7",
                7L,
                "7.00",
                7L,
                "1.50",
                1.5,
                "12345678.90",
                12345678.9,
                "18446744073709551615",
                "18446744073709551615");
        same.forEach(
                (text, key) -> assertThat(ids.id(new BigDecimal(text))).as(text).isEqualTo(ids.id(key)));
        assertThat(ids.id(new BigDecimal("12345678901234567.80")))
                .isEqualTo(ids.id(new BigDecimal("12345678901234567.8")))
                .isNotEqualTo(ids.id(new BigDecimal("12345678901234567.81")));
    }

    @Test
    void differentKeysHaveDifferentIds() {
        List<Object> keys = new ArrayList<>(List.of("007", "+7", "-0", "", " 7", "a", "\uD800", "\uD801", "?", 7.5));
        keys.addAll(List.of(List.of("a", "bc"), List.of("ab", "c"), List.of("a", "b", "c"), List.of(0L, 0L, 7L)));
        long[] edges = {0, 7, -1, (1 << 24) - 1, 1 << 24, (1L << 48) - 1, 1L << 48, Long.MAX_VALUE, Long.MIN_VALUE};
        for (long first : edges) {
            keys.add(first);
            Arrays.stream(edges).forEach(second -> keys.add(List.of(first, second)));
        }
        assertThat(keys.stream().map(ids::id)).doesNotHaveDuplicates();
    }

    @Test
    void differentPositionsHaveDifferentIds() {
        List<Long> all = new ArrayList<>();
        for (int source : new int[] {0, 1, 3, 4, 7, 8}) {
            for (int partition : new int[] {0, 1, 63, 64, (1 << 14) - 1, 1 << 14}) {
                for (long offset : new long[] {0, 1, (1L << 31) - 1, 1L << 31, (1L << 40) - 1, 1L << 40}) {
                    all.add(ids.position(source, partition, offset));
                }
            }
        }
        assertThat(all).doesNotHaveDuplicates();
    }

    /** Savepoints and snapshot folders hold these, as release 0.1.0 gave them. */
    @Test
    void hashedIdsNeverChange() {
        List<Object> keys = List.of("ada", "é\ud800".repeat(200), "", -7L, List.of("a", 1L << 50, "b"), "ada");
        assertThat(keys.stream().map(key -> Long.toHexString(ids.id(key)) + " " + Long.toHexString(ids.check())))
                .containsExactly(
                        "f19e571a3360f0a3 bf08f11224a618c7",
                        "df953d752259ae40 867cb3178be5da09",
                        "a77121e59c17052a 362f26dfcb4fb86d",
                        "db72473f11d8a245 effbc9a41badbcb1",
                        "a56023e5c7908580 d826b4bee074e1",
                        "f19e571a3360f0a3 bf08f11224a618c7");
    }

    @Test
    void onlyHashedIdsHaveACheck() {
        assertThat(ids.id(7)).isNotNegative();
        assertThat(ids.check()).isZero();
        assertThat(ids.id("ada")).isNegative();
        assertThat(ids.check()).isNotZero();
    }

    @Test
    void otherTablesLeaveATablesIdsAsTheyAre() {
        GraphSchema larger = schema("Zone", "Person", "City");
        assertThat(Ids.of(larger, "Person").id(7)).isEqualTo(ids.id(7));
        assertThat(Ids.of(larger, "City").id(7)).isNotEqualTo(ids.id(7));
        assertThat(Ids.of(larger, "City").id("ada")).isNotEqualTo(ids.id("ada"));
    }

    @Test
    void tablesWithOneTagStillHaveDifferentIds() {
        Map<Long, String> byFirstId = new HashMap<>();
        String name = "";
        String twin = null;
        for (int i = 0; twin == null; i++) {
            name = "T" + i;
            twin = byFirstId.put(Ids.of(schema(name), name).id(0), name);
        }
        GraphSchema both = schema(name, twin);
        assertThat(Ids.of(both, name).id(0)).isNotEqualTo(Ids.of(both, twin).id(0));
    }
}
