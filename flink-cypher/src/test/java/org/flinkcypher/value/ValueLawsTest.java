package org.flinkcypher.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.RandomValues;
import org.junit.jupiter.api.Test;

/** Grouping hashes canonical values, joins hash join keys and sorting compares: all must tell the same story. */
class ValueLawsTest {
    private final Dice dice = new Dice(1);
    private final List<Object> values = Stream.concat(
                    Stream.generate(() -> RandomValues.any(dice, 2)).limit(400),
                    new Random(1).doubles(12).boxed().flatMap(this::neighbours))
            .toList();

    /** A float of any size, the next one, and the decimals and integers that equal it or nearly do. */
    private Stream<Object> neighbours(double fraction) {
        double real = fraction * dice.pick(1e-20, 1.0, 1e15, 1e17, 1e25);
        BigDecimal shortest = Decimals.of(real);
        return Stream.of(
                real,
                Math.nextUp(real),
                (long) real,
                shortest,
                shortest.setScale(shortest.scale() + 1),
                shortest.add(shortest.ulp()),
                new BigDecimal(real),
                Decimals.checked(new BigDecimal(Double.toString(real))));
    }

    @Test
    void keysAgreeWithComparisons() {
        for (Object a : values) {
            for (Object b : values) {
                boolean sameGroup = Objects.equals(Equality.canonical(a), Equality.canonical(b));
                boolean joins =
                        Equality.joinKey(a) != null && Equality.joinKey(a).equals(Equality.joinKey(b));

                assertThat(List.of(sameGroup, joins, Objects.equals(a, b)))
                        .as("%s and %s", a, b)
                        .isEqualTo(List.of(
                                Ordering.ORDER.compare(a, b) == 0,
                                Boolean.TRUE.equals(Equality.equal(a, b)),
                                Ordering.STRICT.compare(a, b) == 0));
            }
        }
    }

    @Test
    void bothOrdersAreTotalAndAgree() {
        List<Object> sorted = new ArrayList<>(values);
        sorted.sort(Ordering.STRICT);
        for (Comparator<Object> order : List.of(Ordering.ORDER, Ordering.STRICT)) {
            for (int i = 0; i < sorted.size(); i++) {
                for (int j = i; j < sorted.size(); j++) {
                    int sign = Integer.signum(order.compare(sorted.get(i), sorted.get(j)));

                    assertThat(sign)
                            .isNotPositive()
                            .isEqualTo(-Integer.signum(order.compare(sorted.get(j), sorted.get(i))));
                }
            }
        }
    }

    @Test
    void sortsKindsAndExtremesAsCypherDoes() {
        List<Object> ascending = Arrays.asList(
                Map.of(),
                List.of(),
                "\uFFFD",
                "\uD83D\uDE00",
                false,
                Double.NEGATIVE_INFINITY,
                0x1p53,
                (1L << 53) + 1,
                Long.MAX_VALUE,
                0x1p63,
                Double.NaN,
                null);

        for (int i = 1; i < ascending.size(); i++) {
            assertThat(Ordering.ORDER.compare(ascending.get(i - 1), ascending.get(i)))
                    .isNegative();
        }
    }

    @Test
    void aFloatEqualsTheDecimalOfItsShortestText() {
        for (String text : List.of("0.1", "99.99", "-0.30", "2e23", "1e-300", "0.30000000000000004")) {
            assertThat(Equality.equal(Double.valueOf(text), Decimals.parse(text)))
                    .as(text)
                    .isTrue();
        }
        assertThat(Equality.equal(0.1, new BigDecimal("0.10000000000000001"))).isFalse();
    }

    @Test
    void aColumnIsMadeCanonicalAsItsValuesAre() {
        for (Object value : values) {
            Batch row = new Batch(new Column[] {Column.constant(value, 1)}, new long[] {1}, 1);
            assertThat(Routing.canonical(row, List.of(0))[0].get(0)).isEqualTo(Equality.canonical(value));
        }
    }

    @Test
    void aCanonicalValueIsNotCopiedAgain() {
        for (Object value : values) {
            Object canonical = Equality.canonical(value);

            assertThat(Equality.canonical(canonical)).isSameAs(canonical);
        }
    }
}
