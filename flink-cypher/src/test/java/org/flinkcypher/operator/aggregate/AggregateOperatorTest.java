package org.flinkcypher.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.flinkcypher.ir.AggregateFunction.AVG;
import static org.flinkcypher.ir.AggregateFunction.COLLECT;
import static org.flinkcypher.ir.AggregateFunction.COUNT;
import static org.flinkcypher.ir.AggregateFunction.MAX;
import static org.flinkcypher.ir.AggregateFunction.PERCENTILE_DISC;
import static org.flinkcypher.ir.AggregateFunction.STDEVP;
import static org.flinkcypher.ir.AggregateFunction.SUM;
import static org.flinkcypher.operator.ChangingBag.row;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.operator.ChangingBag;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.RecordingContext;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.operator.ShardedOperator;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.NodeValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateOperatorTest {
    private static final List<Object> ANY = row(
            null,
            0L,
            -0.0,
            1L,
            1.0,
            2.5,
            new BigDecimal("1.00"),
            new BigDecimal("2.5"),
            new BigDecimal("2.50"),
            Double.NaN,
            true,
            "a",
            "b",
            List.of(1L),
            List.of(1.0),
            new NodeValue(7, List.of("A"), Map.of("x", 1L)),
            new NodeValue(7, List.of("A"), Map.of()));
    private static final List<Object> NUMBERS =
            row(null, 1L, 1.0, -3L, 1L << 50, 0.1, 0.2, -0.3, 3e35, -3e35, 2e-33, 4.9e-324, 0.0);
    private static final List<Object> DECIMALS = Stream.of(
                    "0.1", "0.10", "0.20", "-0.30", "0.125", "1", "99999999999999999", "-1234567890123456789012345.678")
            .<Object>map(BigDecimal::new)
            .toList();
    private static final List<Object> UNBOUNDED = row(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    // After the keys.
    private static final int ANY_COLUMN = 0;
    private static final int NUMBER_COLUMN = 1;
    private static final int RANK_COLUMN = 2;
    private static final int FRACTION_COLUMN = 3;

    private final Random random = new Random();
    private int percentDecimals;

    @Test
    void equalsRecomputationAtEverySnapshot() {
        for (int seed = 0; seed < 400; seed++) {
            check(seed, true, true, 8);
        }
    }

    @Test
    void equalsRecomputationInOneSnapshot() {
        for (int seed = 0; seed < 400; seed++) {
            check(seed, false, seed % 2 == 0, 1);
        }
    }

    @Test
    void goesOnFromInsideTheInitialSnapshotAtAnyParallelism() {
        for (int seed = 0; seed < 300; seed++) {
            random.setSeed(seed);
            AggregateSpec spec = randomSpec();
            percentDecimals = pick(List.of(0, 40));
            int range = seed % 10 == 0 ? 1000 : 4;
            checkSharded(seed, spec, range == 4 ? 30 : 600, () -> randomRow(spec.keyCount(), range, 0.5));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void touchesMoreGroupsThanFitTheBudget(int seed) {
        random.setSeed(seed);
        List<AggregateCall> calls = seed % 2 == 0
                ? List.of(call(SUM, 2), call(COUNT))
                : List.of(call(MAX, 2), new AggregateCall(COLLECT, true, List.of(2), List.of()));
        AggregateSpec spec = new AggregateSpec(2, seed < 3 ? List.of(0, 1) : List.of(0), calls);
        ShardedOperator operator = checkSharded(
                seed,
                spec,
                15_000,
                () -> row(random.nextLong(3), "key " + random.nextInt(10_000), random.nextLong(5), 0L, 0L, 0L));
        assertThat(operator.mostHeapBytes).isLessThan(3 * ShardedOperator.BUDGET / 2);
    }

    private ShardedOperator checkSharded(int seed, AggregateSpec spec, int additions, Supplier<List<Object>> newRow) {
        boolean laterChanges = seed % 3 > 0;
        boolean retracts = laterChanges || random.nextBoolean();
        AggregateSpec.Split split = seed % 4 < 2 ? null : spec.split().orElse(null);
        RecordingContext output = new RecordingContext(laterChanges, retracts);
        ShardedOperator last = new ShardedOperator(
                split == null ? spec : split.merge(), output, rows -> Routing.keys(rows, spec.route()), random);
        RecordingContext shuffled = new RecordingContext(laterChanges, retracts);
        ShardedOperator first = split == null
                ? last
                : new ShardedOperator(
                        split.partial(),
                        shuffled,
                        rows -> random.longs(rows.size()).toArray(),
                        random);
        ChangingBag input = new ChangingBag(spec.keyCount() + 4, random);
        for (int snapshot = 0; snapshot < (laterChanges ? 3 : 1); snapshot++) {
            input.churn(snapshot == 2 ? 0 : additions, newRow, 3, retracts ? 0.3 : 0);
            if (snapshot == 2) {
                input.removeAll();
            }
            input.deliver(snapshot == 0 ? first::acceptWithCheckpoints : first::accept);
            first.endSnapshot();
            if (split != null) {
                ChangingBag states = new ChangingBag(
                        shuffled.rows.keySet().stream()
                                .mapToInt(List::size)
                                .max()
                                .orElse(0),
                        random);
                shuffled.rows.forEach(states::change);
                shuffled.rows.clear();
                states.deliver(snapshot == 0 ? last::acceptWithCheckpoints : last::accept);
                last.endSnapshot();
            }
            assertThat(output.errors).isEmpty();
            assertThat(output.rows.equals(NaiveAggregate.of(spec, input.rows)))
                    .as("seed %d, snapshot %d, %s", seed, snapshot, spec)
                    .isTrue();
        }
        if (!laterChanges) {
            assertThat(last.state.pageCount()).as("pages left by seed %d", seed).isZero();
        }
        return last;
    }

    private void check(int seed, boolean laterChanges, boolean retracts, int snapshots) {
        random.setSeed(seed);
        AggregateSpec spec = randomSpec();
        AggregateSpec.Split split = seed % 3 == 0 ? null : spec.split().orElse(null);
        int range = seed % 20 == 0 ? 1000 : 4;
        double fraction = random.nextInt(5) / 4.0;
        percentDecimals = pick(List.of(0, 0, 40, 100));
        RecordingContext context = new RecordingContext(laterChanges, retracts);
        ChangingBag input = new ChangingBag(spec.keyCount() + 4, random);
        OperatorSpec last = split == null ? spec : split.merge();
        Operator operator = last.create(context);
        for (int snapshot = 0; snapshot < snapshots; snapshot++) {
            int additions = random.nextInt(range == 4 ? 25 : 300);
            input.churn(additions, () -> randomRow(spec.keyCount(), range, fraction), 3, retracts ? 0.3 : 0);
            if (snapshot == 7) {
                input.removeAll();
            }

            if (split == null) {
                Operator whole = operator;
                input.deliver(batch -> whole.accept(0, batch));
            } else {
                deliverPartially(split, input, operator);
            }
            operator.endSnapshot();
            assertThat(context.errors).isEmpty();
            assertThat(context.rows)
                    .as("seed %d, snapshot %d, %s", seed, snapshot, spec)
                    .isEqualTo(NaiveAggregate.of(spec, input.rows));
            if (snapshot == snapshots - 1 || random.nextInt(3) == 0) {
                operator.save();
                operator = last.create(context);
            }
        }
        if (laterChanges) {
            assertThat(context.storedRows()).isEqualTo(spec.keyCount() == 0 ? 1 : 0);
        }
    }

    private void deliverPartially(AggregateSpec.Split split, ChangingBag input, Operator merge) {
        RecordingContext shuffled = new RecordingContext(true, true);
        List<Operator> partials =
                List.of(split.partial().create(shuffled), split.partial().create(shuffled));
        input.deliver(batch -> partials.get(random.nextInt(2)).accept(0, batch));
        partials.forEach(Operator::endSnapshot);
        shuffled.rows.forEach((row, weight) -> {
            BatchBuilder batch = new BatchBuilder(row.size());
            batch.addValues(row, weight);
            merge.accept(0, batch.build());
        });
    }

    private AggregateSpec randomSpec() {
        int keys = random.nextInt(4);
        List<AggregateCall> calls = new ArrayList<>();
        for (int i = random.nextInt(keys == 0 ? 1 : 0, 3); i > 0; i--) {
            AggregateFunction function = pick(List.of(AggregateFunction.values()));
            List<Integer> arguments = switch (function) {
                case COUNT -> random.nextBoolean() ? List.of() : List.of(keys + ANY_COLUMN);
                case SUM, AVG, STDEV, STDEVP -> List.of(keys + random.nextInt(NUMBER_COLUMN, RANK_COLUMN + 1));
                case PERCENTILE_CONT, PERCENTILE_DISC -> List.of(keys + NUMBER_COLUMN, keys + FRACTION_COLUMN);
                default -> List.of(keys + random.nextInt(3));
            };
            List<SortColumn> order = switch (function) {
                case COLLECT, COLLECT_ALL, FIRST ->
                    IntStream.range(0, random.nextInt(3))
                            .mapToObj(unused -> new SortColumn(keys + random.nextInt(3), random.nextBoolean()))
                            .toList();
                default -> List.of();
            };
            boolean distinct = !arguments.isEmpty() && function != AggregateFunction.FIRST && random.nextInt(3) == 0;
            calls.add(new AggregateCall(function, distinct, arguments, order));
        }
        return new AggregateSpec(
                keys, IntStream.range(0, random.nextInt(keys + 1)).boxed().toList(), calls);
    }

    private List<Object> randomRow(int keys, int range, double fraction) {
        List<Object> row = new ArrayList<>();
        for (int c = 0; c < keys; c++) {
            row.add(random.nextInt(4) == 0 ? pick(ANY) : (Object) random.nextLong(2));
        }
        Object number = random.nextInt(60) == 0
                ? pick(UNBOUNDED)
                : pick(random.nextInt(100) < percentDecimals ? DECIMALS : NUMBERS);
        row.addAll(
                row(pick(ANY), range > 4 ? (Object) random.nextGaussian() : number, random.nextLong(range), fraction));
        return row;
    }

    private <T> T pick(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }

    @Test
    void takesWeightsInTheBillions() {
        Global global = new Global(
                call(COUNT), call(SUM, 0), call(AVG, 0), call(STDEVP, 0), call(MAX, 0), call(PERCENTILE_DISC, 0, 1));
        global.input.change(row(1L, 0.5), 4_000_000_000L);
        global.input.change(row(3L, 0.5), 4_000_000_000L);
        assertThat(global.snapshot()).containsOnlyKeys(List.of(row(8_000_000_000L, 16_000_000_000L, 2.0, 1.0, 3L, 1L)));
    }

    @Test
    void takesBackAnOverflow() {
        Global global = new Global(call(SUM, 0));
        global.input.change(row(Long.MAX_VALUE, null), 5_000_000_000L);
        assertThat(global.snapshot()).isEmpty();
        assertThat(global.context.errors).isEqualTo(Map.of("Integer overflow in sum()", 1L));
        global.input.change(row(-Long.MAX_VALUE, null), 4_999_999_999L);
        assertThat(global.snapshot()).containsOnlyKeys(List.of(row(Long.MAX_VALUE)));
        assertThat(global.context.errors).isEmpty();
    }

    @Test
    void takesBackWrongArguments() {
        Global global = new Global(call(AVG, 0), call(PERCENTILE_DISC, 0, 1));
        global.input.change(row("text", 0.5), 1);
        global.input.change(row(1L, 1.5), 1);
        global.snapshot();
        assertThat(global.context.errors.keySet())
                .anyMatch(message -> message.startsWith("avg() takes numbers or durations"))
                .anyMatch(message -> message.startsWith("percentileDisc() takes numbers"))
                .anyMatch(message -> message.contains("from 0.0 to 1.0"));
        global.input.removeAll();
        assertThat(global.snapshot()).containsOnlyKeys(List.of(row(null, null)));
        assertThat(global.context.errors).isEmpty();
    }

    @Test
    void refusesAListThatCannotBeBuilt() {
        Global global = new Global(call(COLLECT, 0));
        global.input.change(row(1L, null), 3_000_000_000L);
        assertThat(global.snapshot()).isEmpty();
        assertThat(global.context.errors.keySet()).singleElement().asString().contains("3000000000 elements");
    }

    @Test
    void aSumOfDecimalsHasTheScaleOfThoseThatAreLeft() {
        Global global = new Global(call(SUM, 0), call(AVG, 0));
        global.input.change(row(new BigDecimal("0.10"), null), 3_000_000_000L);
        global.input.change(row(new BigDecimal("0.125"), null), 1);
        global.snapshot();
        global.input.change(row(new BigDecimal("0.125"), null), -1);
        assertThat(global.snapshot())
                .containsOnlyKeys(List.of(row(new BigDecimal("300000000.00"), new BigDecimal("0.10"))));
    }

    @Test
    void addsDurations() {
        Global global = new Global(call(SUM, 0), call(AVG, 0));
        global.input.change(row(new DurationValue(0, 2, 3 * 3600, 0), null), 1);
        global.input.change(row(new DurationValue(0, 1, 3601, 0), null), 1);
        assertThat(global.snapshot())
                .containsOnlyKeys(List.of(row(
                        new DurationValue(0, 3, 4 * 3600 + 1, 0), new DurationValue(0, 1, 14 * 3600, 500_000_000))));
        global.input.change(row(1L, null), 1);
        assertThat(global.snapshot()).isEmpty();
        assertThat(global.context.errors).containsKey("sum() cannot mix numbers and durations");
    }

    @Test
    void saysNothingOfAGroupWhoseRowStays() {
        Global global = new Global(call(MAX, 0));
        global.input.change(row(5L, null), 1);
        global.snapshot();
        global.input.change(row(4L, null), 1);
        global.snapshot();
        assertThat(global.context.emittedRows).isEqualTo(1);
    }

    @Test
    void losesNoGroupWhenTooManyAreKept() {
        RecordingContext context = new RecordingContext(true, true);
        Operator operator = new AggregateSpec(1, List.of(0), List.of(call(COUNT))).create(context);
        for (long snapshot = 0; snapshot < 12; snapshot++) {
            BatchBuilder rows = new BatchBuilder(1);
            for (long key = 0; key < 30_000; key++) {
                rows.addValues(List.of(snapshot % 6 * 30_000 + key), 1);
            }
            operator.accept(0, rows.build());
            operator.endSnapshot();
        }
        operator.save();
        assertThat(context.storedRows()).isEqualTo(180_000);
        assertThat(context.rows)
                .hasSize(180_000)
                .allSatisfy((row, weight) -> assertThat(row.get(1)).isEqualTo(2 * weight));
    }

    @Test
    void partialStepStaysRightWhenItDoesNotReduce() {
        AggregateSpec.Split split =
                new AggregateSpec(1, List.of(0), List.of(call(SUM, 0))).split().orElseThrow();
        RecordingContext shuffled = new RecordingContext(false, false);
        Operator partial = split.partial().create(shuffled);
        BatchBuilder batch = new BatchBuilder(1);
        for (long key = 0; key < 140_000; key++) {
            batch.addValues(List.of(key), 2);
            if (batch.isFull()) {
                partial.accept(0, batch.build());
            }
        }
        partial.accept(0, batch.build());
        assertThat(shuffled.rows).as("passed on before the snapshot ends").hasSize(140_000);
        RecordingContext context = new RecordingContext(false, false);
        Operator merge = split.merge().create(context);
        ChangingBag states =
                new ChangingBag(shuffled.rows.keySet().iterator().next().size(), new Random(1));
        shuffled.rows.forEach(states::change);
        states.deliver(rows -> merge.accept(0, rows));
        merge.endSnapshot();
        assertThat(context.rows.keySet())
                .hasSize(140_000)
                .allMatch(row -> row.get(1).equals(2 * (Long) row.get(0)));
    }

    private static AggregateCall call(AggregateFunction function, Integer... arguments) {
        return new AggregateCall(function, false, List.of(arguments), List.of());
    }

    private static final class Global {
        final RecordingContext context = new RecordingContext(true, true);
        final ChangingBag input = new ChangingBag(2, new Random(1));
        final Operator operator;

        Global(AggregateCall... calls) {
            operator = new AggregateSpec(0, List.of(), List.of(calls)).create(context);
        }

        Map<List<Object>, Long> snapshot() {
            input.deliver(batch -> operator.accept(0, batch));
            operator.endSnapshot();
            return context.rows;
        }
    }
}
