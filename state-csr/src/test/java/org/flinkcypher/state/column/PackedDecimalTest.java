package org.flinkcypher.state.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedDecimalTest {
    private final Random random = new Random(1);

    @Test
    void agreesWithBigDecimal() {
        int quotients = 0;
        for (int round = 0; round < 50_000; round++) {
            BigDecimal a = decimal();
            BigDecimal b = decimal();
            long left = PackedDecimal.of(a);
            long right = PackedDecimal.of(b);
            assertThat(PackedDecimal.toBigDecimal(left)).isEqualTo(a);
            assertThat(Integer.signum(PackedDecimal.compare(left, right))).isEqualTo(a.compareTo(b));
            assertThat(PackedDecimal.multiply(left, right)).isEqualTo(PackedDecimal.of(a.multiply(b)));
            assertThat(PackedDecimal.add(left, right)).isIn(PackedDecimal.NONE, PackedDecimal.of(a.add(b)));
            long quotient = PackedDecimal.divide(left, right);
            if (quotient != PackedDecimal.NONE) {
                assertThat(PackedDecimal.toBigDecimal(quotient).multiply(b)).isEqualByComparingTo(a);
                quotients++;
            }
            long remainder = PackedDecimal.remainder(left, right);
            if (remainder != PackedDecimal.NONE) {
                assertThat(PackedDecimal.toBigDecimal(remainder)).isEqualByComparingTo(a.remainder(b));
            }
            double real = PackedDecimal.toFloat(left);
            assertThat(Double.isNaN(real) || real == Double.parseDouble(a.toString()))
                    .isTrue();
        }
        assertThat(quotients).isGreaterThan(500);
    }

    @Test
    void aColumnHoldsAnObjectOnlyForALongDecimal() {
        Column column = new Column(0);
        column.add(new BigDecimal("-999999999999999.99"));
        column.add(new BigDecimal("0.1"));
        assertThat(column.isPlain()).isTrue();

        column.add(new BigDecimal("0.10"));
        column.add(new BigDecimal("1000000000000000.00"));
        assertThat(column.same(1, column, 2)).isFalse();
        assertThat(column.object(3)).isEqualTo(new BigDecimal("1000000000000000.00"));
    }

    private BigDecimal decimal() {
        long bound = BigDecimal.TEN.pow(random.nextInt(18)).longValueExact();
        return BigDecimal.valueOf(random.nextLong(1 - bound, bound), random.nextInt(random.nextBoolean() ? 4 : 32));
    }
}
