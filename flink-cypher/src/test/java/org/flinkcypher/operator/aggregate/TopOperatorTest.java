package org.flinkcypher.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.flinkcypher.operator.ChangingBag.row;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.flinkcypher.operator.ChangingBag;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.RecordingContext;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.operator.ShardedOperator;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.Ordering;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopOperatorTest {
    private static final List<Object> VALUES = row(null, 1L, 1.0, 2L, "a", "b", Double.NaN, List.of(1L));

    private final Random random = new Random();

    @Test
    void equalsRecomputationAtEverySnapshot() {
        for (int seed = 0; seed < 400; seed++) {
            check(seed, true, true, 8);
        }
    }

    @Test
    void equalsRecomputationInOneSnapshot() {
        for (int seed = 0; seed < 400; seed++) {
            check(seed, false, seed % 3 == 0, 1);
        }
    }

    private void check(int seed, boolean laterChanges, boolean retracts, int snapshots) {
        random.setSeed(seed);
        // The large cases grow trees of three levels.
        int size = seed % 200 == 1 ? 8000 : seed % 5 == 1 ? 400 : 15;
        long maxWeight = seed % 7 == 0 ? 5_000_000_000L : 3;
        long skip = random.nextBoolean() ? 0 : random.nextLong(size * maxWeight / 3);
        long limit = random.nextInt(6) == 0 ? Long.MAX_VALUE : random.nextLong(size * maxWeight / 2);
        if (size > 15 && random.nextBoolean()) {
            // A short window leaves most changes to the backlog.
            skip = random.nextLong(3);
            limit = random.nextLong(8);
        }
        List<Integer> partition = random.nextBoolean() || size > 400 ? List.of() : List.of(0);
        List<SortColumn> order = new ArrayList<>();
        for (int i = random.nextInt(3); i > 0; i--) {
            order.add(new SortColumn(random.nextInt(3), random.nextBoolean()));
        }
        TopSpec whole = new TopSpec(3, partition, order, skip, limit);
        boolean local = seed % 4 == 2;
        TopSpec spec = local ? new TopSpec(3, partition, order, skip, limit, List.of(2)).local() : whole;
        RecordingContext context = new RecordingContext(laterChanges, retracts);
        ChangingBag input = new ChangingBag(3, random);
        for (int snapshot = 0; snapshot < snapshots; snapshot++) {
            input.churn(size, () -> row(pick(), pick(), random.nextLong(size)), maxWeight, retracts ? 0.4 : 0);
            if (snapshot == 7) {
                input.removeAll();
            }
            Operator operator = spec.create(context);
            input.deliver(batch -> operator.accept(0, batch));
            operator.endSnapshot();
            assertThat(local ? naive(whole, context.rows) : context.rows)
                    .as("seed %d, snapshot %d, %s", seed, snapshot, spec)
                    .isEqualTo(naive(whole, input.rows));
        }
        if (laterChanges) {
            assertThat(holdsNothing(context)).isTrue();
        }
    }

    @Test
    void goesOnFromInsideTheInitialSnapshotAtAnyParallelism() {
        for (int seed = 0; seed < 300; seed++) {
            random.setSeed(seed);
            int size = seed % 5 == 0 ? 600 : 20;
            TopSpec whole = new TopSpec(
                    3,
                    random.nextBoolean() ? List.of() : List.of(0),
                    List.of(new SortColumn(random.nextInt(3), random.nextBoolean())),
                    random.nextLong(4),
                    random.nextInt(6) == 0 ? Long.MAX_VALUE : random.nextLong(8));
            checkSharded(seed, whole, size, () -> row(pick(), pick(), random.nextLong(size)));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 20000, 2", "3, 1, 50000", "6, 3, 20000", "1, 20000, 2", "5, 1, 5"})
    void ranksMoreRowsThanFitTheBudget(int seed, long partitions, long limit) {
        random.setSeed(seed);
        TopSpec whole = new TopSpec(3, List.of(0), List.of(new SortColumn(1, true)), 1, limit);
        ShardedOperator operator = checkSharded(
                seed,
                whole,
                40_000,
                () -> row(random.nextLong(partitions), random.nextLong(1000), random.nextLong(99)));
        assertThat(operator.mostHeapBytes).isLessThan(3 * ShardedOperator.BUDGET / 2);
    }

    private ShardedOperator checkSharded(int seed, TopSpec whole, int additions, Supplier<List<Object>> newRow) {
        boolean laterChanges = seed % 3 > 0;
        boolean retracts = laterChanges || seed % 2 == 0;
        boolean local = whole.partition().isEmpty() && random.nextBoolean();
        List<Integer> route = !local ? whole.partition() : retracts ? List.of(2) : List.of();
        TopSpec spec = local
                ? new TopSpec(3, whole.partition(), whole.order(), whole.skip(), whole.limit(), route).local()
                : whole;
        RecordingContext output = new RecordingContext(laterChanges, retracts);
        ShardedOperator operator = new ShardedOperator(
                spec,
                output,
                rows -> local && !retracts ? random.longs(rows.size()).toArray() : Routing.keys(rows, route),
                random);
        ChangingBag input = new ChangingBag(3, random);
        for (int snapshot = 0; snapshot < (laterChanges ? 2 : 1); snapshot++) {
            input.churn(snapshot == 0 ? additions : additions / 10, newRow, 3, retracts ? 0.1 : 0);
            input.deliver(snapshot == 0 ? operator::acceptWithCheckpoints : operator::accept);
            operator.endSnapshot();
            assertThat((local ? naive(whole, output.rows) : output.rows).equals(naive(whole, input.rows)))
                    .as("seed %d, snapshot %d, %s", seed, snapshot, spec)
                    .isTrue();
        }
        return operator;
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 60_000})
    void followsAWindowWhoseFirstRowsKeepLeaving(int size) {
        TopSpec spec = new TopSpec(3, List.of(0), List.of(new SortColumn(1, false)), 1, 2);
        RecordingContext output = new RecordingContext(true, true);
        Operator operator = spec.create(output);
        ChangingBag input = new ChangingBag(3, new Random(1));
        LongStream.range(0, size).forEach(rank -> input.change(row("a", rank, null), 1));
        for (long first = 0, next = 0; first < size; next += 1 + next / 2) {
            for (; first < Math.min(next, size); first++) {
                input.change(row("a", first, null), -1);
            }
            input.deliver(batch -> operator.accept(0, batch));
            operator.endSnapshot();
            assertThat(output.rows.keySet())
                    .extracting(row -> row.get(1))
                    .containsExactlyInAnyOrderElementsOf(LongStream.range(first + 1, Math.min(first + 3, size))
                            .boxed()
                            .toList());
        }
        assertThat(holdsNothing(output)).isTrue();
    }

    @Test
    void aRestoredCutoffStillPassesTheFirstRows() {
        random.setSeed(1);
        List<SortColumn> order = List.of(new SortColumn(2, false));
        RecordingContext output = new RecordingContext(false, false);
        ShardedOperator cutoff = new ShardedOperator(
                new CutoffSpec(order.get(0), 5),
                output,
                rows -> random.longs(rows.size()).toArray(),
                random);
        ChangingBag input = new ChangingBag(3, random);
        input.churn(20_000, () -> row(pick(), pick(), random.nextLong(100_000)), 1, 0);
        input.deliver(cutoff::acceptWithCheckpoints);
        cutoff.endSnapshot();
        TopSpec top = new TopSpec(3, List.of(), order, 0, 5);
        assertThat(naive(top, output.rows)).isEqualTo(naive(top, input.rows));
        assertThat(output.emittedRows).isLessThan(1000);
    }

    private static boolean holdsNothing(RecordingContext context) {
        return context.storedRows() == 0 && context.state().csr("backlog", 3).isEmpty();
    }

    private Object pick() {
        return VALUES.get(random.nextInt(VALUES.size()));
    }

    private static Map<List<Object>, Long> naive(TopSpec spec, Map<List<Object>, Long> input) {
        Comparator<List<Object>> order = NaiveAggregate.comparator(spec.order());
        for (int c = 0; c < spec.width(); c++) {
            order = order.thenComparing(NaiveAggregate.ties(spec.order(), c));
        }
        Map<Object, Long> passed = new TreeMap<>(Ordering.ORDER);
        Map<List<Object>, Long> output = new HashMap<>();
        for (List<Object> row : input.keySet().stream().sorted(order).toList()) {
            long end = passed.merge(spec.partition().stream().map(row::get).toList(), input.get(row), Long::sum);
            long kept = Math.min(end, spec.end()) - Math.max(end - input.get(row), spec.skip());
            if (kept > 0) {
                output.put(row, kept);
            }
        }
        return output;
    }

    @Test
    void pagesSurviveEncoding() throws IOException {
        SortedPage page = new SortedPage(2);
        page.makeInner();
        for (Object value : VALUES) {
            Column[] row = {Column.constant(value, 1), Column.constant(7L, 1)};
            page.insertChild(page.size(), row, 100 + page.size(), 1 + page.size());
        }
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        SortedPage.CODEC.write(page, out);
        SortedPage read = (SortedPage) SortedPage.CODEC.read(ByteStreams.newDataInput(out.toByteArray()));
        assertThat(read.isLeaf()).isFalse();
        assertThat(read.total()).isEqualTo(36);
        for (int entry = 0; entry < VALUES.size(); entry++) {
            assertThat(row(read.value(entry, 0), read.value(entry, 1), read.child(entry), read.weight(entry)))
                    .isEqualTo(row(VALUES.get(entry), 7L, 100L + entry, 1L + entry));
        }
    }
}
