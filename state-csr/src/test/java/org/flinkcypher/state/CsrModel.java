package org.flinkcypher.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;

/** Makes random changes to CSRs and to a map, and compares what they hold. */
public final class CsrModel {
    private static final long[] HUBS = {7, Shards.keyAt(Long.MIN_VALUE), Shards.keyAt(Long.MAX_VALUE)};

    private record Change(long key, List<Object> row, long weight) {}

    public final int width;

    private final Random random;
    private final int keyRange;
    private final int valueRange;
    private final boolean integersOnly;
    private final boolean hasHubs;
    private final Map<Long, Map<List<Object>, Long>> expected = new HashMap<>();

    public CsrModel(Random random) {
        this.random = random;
        width = random.nextInt(4);
        keyRange = new int[] {3, 200, 50_000}[random.nextInt(3)];
        valueRange = random.nextBoolean() ? 5 : 3000;
        integersOnly = random.nextBoolean();
        hasHubs = random.nextBoolean();
    }

    /** Adds a few or many rows, or retracts most of those that there are. */
    public void change(LongFunction<Csr> csrOfKey) {
        List<Change> changes = new ArrayList<>();
        if (random.nextInt(6) == 0) {
            int kept = new int[] {0, 5, 70, 98}[random.nextInt(4)];
            expected.forEach((key, rows) -> rows.forEach((row, weight) -> {
                if (random.nextInt(100) >= kept) {
                    changes.add(new Change(key, row, -weight));
                }
            }));
        } else {
            int count = random.nextInt(new int[] {4, 40, 400, 6000}[random.nextInt(4)]);
            for (int i = 0; i < count; i++) {
                long weight = random.nextInt(4) == 0 ? random.nextInt(5) - 2 : 1;
                changes.add(new Change(key(), TestValues.row(random, width, valueRange, integersOnly), weight));
            }
        }
        boolean oneByOne = random.nextInt(4) == 0;
        Map<Csr, List<Change>> byCsr = new HashMap<>();
        for (Change change : changes) {
            Map<List<Object>, Long> rows = expected.computeIfAbsent(change.key(), key -> new HashMap<>());
            rows.merge(change.row(), change.weight(), Long::sum);
            rows.remove(change.row(), 0L);
            expected.remove(change.key(), Map.of());
            Csr csr = csrOfKey.apply(change.key());
            if (oneByOne) {
                add(csr, List.of(change));
                csr.settle();
            } else {
                byCsr.computeIfAbsent(csr, unused -> new ArrayList<>()).add(change);
            }
        }
        byCsr.forEach(this::add);
        if (random.nextInt(8) == 0) {
            byCsr.keySet().forEach(Csr::compact);
        }
    }

    public void checkSeeks(LongFunction<Csr> csrOfKey) {
        checkSeeksAhead(csrOfKey);
        for (int i = 0; i < 4; i++) {
            long key = key();
            Map<List<Object>, Long> rows = expected.getOrDefault(key, Map.of());
            CsrCursor cursor = csrOfKey.apply(key).cursor();
            cursor.seek(key);
            assertThat(read(cursor, csrOfKey).equals(rows)).as("key %d", key).isTrue();
            for (int j = 0; width > 0 && j < 4; j++) {
                long bits = Column.bitsOf(
                        TestValues.row(random, 1, valueRange, integersOnly).get(0));
                Map<List<Object>, Long> narrowed = new HashMap<>(rows);
                narrowed.keySet().removeIf(row -> Column.bitsOf(row.get(0)) != bits);
                cursor.seek(key, bits);
                assertThat(read(cursor, csrOfKey)).isEqualTo(narrowed);
                long greatest = Math.max(
                        bits,
                        Column.bitsOf(TestValues.row(random, 1, valueRange, integersOnly)
                                .get(0)));
                Map<List<Object>, Long> inRange = new HashMap<>(rows);
                inRange.keySet()
                        .removeIf(row -> Column.bitsOf(row.get(0)) < bits || Column.bitsOf(row.get(0)) > greatest);
                cursor.seek(key, bits, greatest);
                assertThat(read(cursor, csrOfKey)).isEqualTo(inRange);
            }
        }
    }

    /** A batch with runs of equal keys, in which some rows seek what was not looked ahead for. */
    private void checkSeeksAhead(LongFunction<Csr> csrOfKey) {
        long[] keys = new long[1 + random.nextInt(40)];
        long[] bits = new long[keys.length];
        keys[0] = key();
        Csr csr = csrOfKey.apply(keys[0]);
        for (int i = 0; i < keys.length; i++) {
            long other = key();
            keys[i] = random.nextBoolean() && csrOfKey.apply(other) == csr ? other : keys[Math.max(0, i - 1)];
            bits[i] = Column.bitsOf(
                    TestValues.row(random, 1, valueRange, integersOnly).get(0));
        }
        boolean announcesBits = width > 0 && random.nextBoolean();
        CsrCursor cursor = csr.cursor();
        for (int i = 0; i < keys.length; i++) {
            cursor.lookAhead(keys, announcesBits ? bits : null, i, keys.length);
            int sought = random.nextInt(8) == 0 ? random.nextInt(keys.length) : i;
            Map<List<Object>, Long> rows = expected.getOrDefault(keys[sought], Map.of());
            if (width == 0 || random.nextInt(8) == 0) {
                cursor.seek(keys[sought]);
            } else {
                rows = new HashMap<>(rows);
                rows.keySet().removeIf(row -> Column.bitsOf(row.get(0)) != bits[sought]);
                cursor.seek(keys[sought], bits[sought]);
            }
            assertThat(read(cursor, csrOfKey).equals(rows))
                    .as("key %d", keys[sought])
                    .isTrue();
        }
    }

    public void checkAll(List<Csr> csrs) {
        assertThat(csrs.stream().allMatch(Csr::isEmpty)).isEqualTo(expected.isEmpty());
        Map<Long, Map<List<Object>, Long>> found = new HashMap<>();
        for (Csr csr : csrs) {
            csr.scan((keys, rows) -> {
                for (int i = 0; i < rows.size(); i++) {
                    found.computeIfAbsent(keys[i], key -> new HashMap<>())
                            .merge(rows.row(i), rows.weight(i), (a, b) -> {
                                throw new AssertionError("A row came twice");
                            });
                }
            });
        }
        assertThat(found.equals(expected)).as("scan").isTrue();
        assertThat(csrs.stream().mapToLong(Csr::totalWeight).sum())
                .isEqualTo(expected.values().stream()
                        .flatMap(rows -> rows.values().stream())
                        .flatMapToLong(LongStream::of)
                        .sum());
    }

    private long key() {
        return hasHubs && random.nextBoolean() ? HUBS[random.nextInt(HUBS.length)] : random.nextInt(keyRange);
    }

    private void add(Csr csr, List<Change> changes) {
        BatchBuilder rows = new BatchBuilder(width);
        changes.forEach(change -> rows.addValues(change.row(), change.weight()));
        csr.add(changes.stream().mapToLong(Change::key).toArray(), rows.build());
    }

    private Map<List<Object>, Long> read(CsrCursor cursor, LongFunction<Csr> csrOfKey) {
        Map<List<Object>, Long> rows = new HashMap<>();
        long previous = Long.MIN_VALUE;
        while (cursor.next()) {
            if (random.nextInt(200) == 0) {
                // Another cursor may load and evict pages meanwhile.
                long other = key();
                csrOfKey.apply(other).cursor().seek(other);
            }
            List<Object> row = Arrays.stream(cursor.columns())
                    .map(column -> column.get(cursor.row()))
                    .toList();
            long first = width == 0 ? 0 : cursor.columns()[0].bits(cursor.row());
            if (rows.put(row, cursor.weight()) != null || first < previous) {
                throw new AssertionError("Twice or out of order: " + row);
            }
            previous = first;
        }
        return rows;
    }
}
