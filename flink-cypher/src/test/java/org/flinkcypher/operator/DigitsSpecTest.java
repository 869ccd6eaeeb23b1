package org.flinkcypher.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.value.ValueKind;
import org.junit.jupiter.api.Test;

class DigitsSpecTest {
    private static final List<Object> EDGE_CASES = Arrays.asList(
            0L,
            -1L,
            Long.MAX_VALUE,
            Long.MIN_VALUE,
            0.0,
            -0.0,
            0.1,
            -1e-300,
            1e308,
            Double.MIN_VALUE,
            new BigDecimal("-12.50"),
            new BigDecimal("1e40"),
            null,
            "text");

    @Test
    void countsAndSumsStayExactlyAsTheyWere() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 2000; round++) {
            List<Object> row = Arrays.asList("key", number(random), number(random));
            long weight = random.nextLong(1, 5) * (random.nextBoolean() ? 1 : -1);
            Map<List<Object>, Long> parts = split(List.of(row), weight);
            assertThat(parts.values().stream().mapToLong(Long::longValue).sum()).isEqualTo(weight);
            for (int column = 1; column <= 2; column++) {
                assertThat(sum(parts, column)).as("%s", row).isEqualByComparingTo(sum(Map.of(row, weight), column));
                int place = column;
                assertThat(parts.keySet())
                        .allMatch(part -> ValueKind.of(part.get(place)) == ValueKind.of(row.get(place)));
            }
        }
    }

    @Test
    void manyAmountsBecomeFewRows() {
        SplittableRandom random = new SplittableRandom(2);
        List<List<Object>> rows = Stream.generate(() -> List.<Object>of("key", random.nextDouble(1, 1000), 0L))
                .limit(10_000)
                .toList();
        assertThat(split(rows, 1)).hasSizeLessThan(8);
    }

    private static Object number(SplittableRandom random) {
        return switch (random.nextInt(4)) {
            case 0 -> (Object) (random.nextLong() >> random.nextInt(Long.SIZE));
            case 1 -> (Object) Math.scalb(random.nextDouble(-1, 1), random.nextInt(-80, 80));
            case 2 -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(8, Long.SIZE), random.nextInt(4));
            default -> EDGE_CASES.get(random.nextInt(EDGE_CASES.size()));
        };
    }

    private static Map<List<Object>, Long> split(List<List<Object>> rows, long weight) {
        BatchBuilder batch = new BatchBuilder(3);
        rows.forEach(row -> batch.addValues(row, weight));
        RecordingContext context = new RecordingContext(true, true);
        new DigitsSpec(List.of(1, 2)).create(context).accept(0, batch.build());
        return context.rows;
    }

    private static BigDecimal sum(Map<List<Object>, Long> rows, int column) {
        return rows.entrySet().stream()
                .map(row -> exactly(row.getKey().get(column)).multiply(BigDecimal.valueOf(row.getValue())))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static BigDecimal exactly(Object value) {
        return value instanceof Double real
                ? new BigDecimal(real)
                : value instanceof Number ? new BigDecimal(value.toString()) : BigDecimal.ZERO;
    }
}
