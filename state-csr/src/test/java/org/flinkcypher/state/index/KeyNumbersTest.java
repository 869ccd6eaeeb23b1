package org.flinkcypher.state.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyNumbersTest {
    /** Keys that count upwards, that are dense in one or two ranges, that are sparse, and any. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void agreesWithAMap(int kind) {
        Random random = new Random(kind);
        KeyNumbers numbers = new KeyNumbers();
        Map<Long, Integer> model = new HashMap<>();
        for (int number = 1; number < 20_000; number++) {
            long key = switch (kind) {
                case 0 -> number;
                case 1 -> (5L << 49) + random.nextInt(30_000);
                case 2 -> (random.nextLong(-1, 1) << 49) + random.nextInt(10_000);
                case 3 -> random.nextInt(1 << (1 + random.nextInt(30)));
                default -> random.nextLong();
            };
            assertThat(numbers.get(key)).isEqualTo(model.getOrDefault(key, 0));
            numbers.put(key, number);
            model.put(key, number);
        }
        model.forEach((key, number) -> assertThat(numbers.get(key)).isEqualTo(number));
    }
}
