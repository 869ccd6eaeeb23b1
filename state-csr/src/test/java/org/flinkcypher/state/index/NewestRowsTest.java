package org.flinkcypher.state.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NewestRowsTest {
    /** Keys that count upwards, that are dense in one or two ranges, that are sparse, and any. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void agreesWithAMap(int kind) {
        Random random = new Random(kind);
        NewestRows rows = new NewestRows();
        Map<Long, Integer> model = new HashMap<>();
        for (int row = 1; row < 20_000; row++) {
            long key = switch (kind) {
                case 0 -> row;
                case 1 -> (5L << 49) + random.nextInt(30_000);
                case 2 -> (random.nextLong(-1, 1) << 49) + random.nextInt(10_000);
                case 3 -> random.nextInt(1 << (1 + random.nextInt(30)));
                default -> random.nextLong();
            };
            assertThat(rows.get(key)).isEqualTo(model.getOrDefault(key, 0));
            rows.put(key, row);
            model.put(key, row);
        }
        Map<Long, Integer> visited = new HashMap<>();
        rows.forEach((key, row) -> assertThat(visited.put(key, row)).isNull());
        assertThat(visited).isEqualTo(model);
        model.forEach((key, row) -> assertThat(rows.get(key)).isEqualTo(row));
    }
}
