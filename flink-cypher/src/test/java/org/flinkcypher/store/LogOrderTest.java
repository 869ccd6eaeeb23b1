package org.flinkcypher.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.flinkcypher.graph.Snapshots.INITIAL;
import static org.flinkcypher.graph.Snapshots.NEVER;
import static org.flinkcypher.graph.change.Progress.State.READING;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.graph.change.Hole;
import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.SourceTiming.Order;
import org.flinkcypher.graph.change.TableSettings;
import org.junit.jupiter.api.Test;

/** Changes that a topic's offsets or a database's log put in order, with a snapshot every 10 ms. */
class LogOrderTest {
    private StoreRig rig;
    private long offset;

    private record Written(int partition, long offset, long time, long key, String value) {}

    private void start(Order order, long retain, long every, long asOf, int readers, Random random) {
        SourceTiming timing = SourceTiming.live(0, true).orderedBy(order);
        rig = new StoreRig(
                StoreRig.spec(new TableSettings(true, retain), timing, every, asOf, every > 0),
                readers,
                3,
                random.nextBoolean() ? 4000 : 1 << 30,
                random);
    }

    private void start(Order order, long retain) {
        start(order, retain, 10, NEVER, 1, new Random(1));
    }

    private ChangeBuilder row(long key, String value) {
        ChangeBuilder builder = rig.builder();
        builder.key().set(key);
        builder.set(1, value);
        return builder;
    }

    private void send(ChangeBuilder builder, boolean deletes, long time, int partition, long at) {
        if (deletes) {
            builder.delete(time, partition, at);
        } else {
            builder.upsert(time, partition, at);
        }
        rig.send(partition, builder.build());
    }

    private void write(long time, long written, long key, String value) {
        ChangeBuilder builder = row(key, value);
        builder.writtenAt(written);
        builder.describe(List.of("offset " + offset));
        send(builder, value == null, time, 0, offset++);
    }

    private void log(long time, long since, long position, long key, String value) {
        ChangeBuilder builder = row(key, value);
        builder.retainFrom(since);
        builder.placeIn(new ChangeBuilder.LogEntry(0, ++offset, new LogPosition(0, position)));
        send(builder, value == null, time, 0, 0);
    }

    private void commit(long time) {
        rig.send(0, new Commit(offset, time));
    }

    private void readTo(long time) {
        rig.mark(0, READING, time + 1);
        rig.drain();
    }

    private List<Object> valuesAt(long snapshot) {
        return rig.at(snapshot).keySet().stream().map(row -> row.get(1)).toList();
    }

    @Test
    void everySnapshotFollowsTheOffsetsOfEachKeyWhateverItsTimes() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            long retain = random.nextBoolean() ? TableSettings.FOREVER : 20 + random.nextInt(60);
            List<Written> records = new ArrayList<>();
            for (int at = 0; at < 60; at++) {
                String value = random.nextInt(4) == 0 ? null : "v" + at;
                records.add(new Written(random.nextInt(2), at, at * 3L + random.nextInt(50), random.nextInt(8), value));
            }
            for (long asOf : new long[] {NEVER, 10L * random.nextInt(24)}) {
                start(Order.OFFSET, retain, asOf == NEVER ? 10 : 0, asOf, 2, random);
                for (Written record : records) {
                    ChangeBuilder builder = row(record.key(), record.value());
                    builder.writtenAt(1000);
                    send(builder, record.value() == null, record.time(), record.partition(), record.offset());
                    if (asOf == NEVER && random.nextInt(20) == 0) {
                        rig.restart();
                    }
                }
                rig.end();
                for (long time = 0; asOf == NEVER && time <= rig.frontier(); time += 10) {
                    assertThat(valuesAt(time))
                            .as("seed %d at %d", seed, time)
                            .containsExactlyInAnyOrderElementsOf(naive(records, retain, time));
                }
                if (asOf != NEVER) {
                    assertThat(valuesAt(INITIAL))
                            .as("seed %d", seed)
                            .containsExactlyInAnyOrderElementsOf(naive(records, retain, asOf));
                }
            }
        }
    }

    private static List<Object> naive(List<Written> records, long retain, long asOf) {
        Map<Written, Long> effective = new HashMap<>();
        Map<List<Long>, Long> newest = new HashMap<>();
        for (Written record : records) {
            effective.put(
                    record, newest.merge(List.of(record.key(), (long) record.partition()), record.time(), Math::max));
        }
        Map<Long, Written> rows = new HashMap<>();
        records.stream()
                .filter(record -> effective.get(record) <= asOf)
                .sorted(Comparator.<Written>comparingLong(effective::get).thenComparingInt(Written::partition))
                .forEach(record -> rows.put(record.key(), record));
        return rows.values().stream()
                .filter(record -> record.value() != null && asOf - record.time() < retain)
                .<Object>map(Written::value)
                .toList();
    }

    @Test
    void aCorrectionAppliesAfterItsPredecessorHasBeenShown() {
        start(Order.OFFSET, TableSettings.FOREVER);
        write(20, 20, 1, "first");
        readTo(50);
        write(5, 60, 1, "corrected");
        readTo(60);
        assertThat(valuesAt(60)).containsOnly("corrected");
    }

    @Test
    void aChangeCancelsOneThatWaitsForTheFutureEvenOnceItHasExpired() {
        start(Order.OFFSET, 30);
        write(500, 10, 1, "mistyped");
        write(12, 12, 1, "corrected");
        readTo(100);
        rig.restart();
        readTo(600);
        assertThat(valuesAt(20)).containsOnly("corrected");
        assertThat(valuesAt(510)).isEmpty();
        assertThat(rig.storedItems()).isZero();
    }

    @Test
    void aChangeThatComesAfterItsWindowIsSetAside() {
        start(Order.OFFSET, 30);
        write(95, 95, 1, "present");
        readTo(100);
        write(10, 100, 2, "overdue");
        write(10, 100, 3, null);
        readTo(110);
        assertThat(valuesAt(110)).containsOnly("present");
        assertThat(rig.setAside)
                .containsExactly(new Overdue(
                        "The change of 1970-01-01T00:00:00.010Z came late, after the 'retain' of N had ended it",
                        List.of("offset 1"),
                        Map.of("b", "overdue")));
    }

    @Test
    void noSnapshotIsShownInsideAHole() {
        start(Order.OFFSET, 30);
        rig.send(0, new Hole(45));
        write(15, 15, 1, "gone");
        write(25, 25, 2, "kept");
        readTo(30);
        rig.restart();
        readTo(50);
        assertThat(rig.snapshots()).containsExactly(50L);
        assertThat(valuesAt(50)).containsOnly("kept");
        assertThat(rig.count(StoreCounters::late)).isZero();
    }

    @Test
    void aLateTransactionWaitsForItsCommitWhileSnapshotsClose() {
        start(Order.DATABASE, TableSettings.FOREVER);
        log(5, 5, 1, 0, "before");
        commit(Commit.UNDATED);
        readTo(50);
        for (int key = 1; key <= 6; key++) {
            log(key <= 3 ? Commit.UNDATED : 20, 20, 1 + key, key, "late" + key);
            readTo(50 + 10L * key);
            rig.restart();
        }
        commit(20);
        rig.restart();
        readTo(200);
        assertThat(rig.snapshots()).hasSize(2);
        assertThat(valuesAt(200)).hasSize(7);
        assertThat(rig.count(StoreCounters::late)).isEqualTo(6);
    }

    @Test
    void lateTransactionsStayWholeWhileSubtasksLagAndRescale() {
        int keys = 8;
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            start(Order.DATABASE, TableSettings.FOREVER, 10, NEVER, 1, random);
            rig.lags = true;
            long now = 0;
            for (int transaction = 0; transaction < 10; transaction++) {
                for (int key = 0; key < keys; key++) {
                    log(Commit.UNDATED, 0, offset + 1, key, transaction + "/" + key);
                    now += random.nextInt(10);
                    rig.mark(0, READING, now);
                    if (random.nextInt(8) == 0) {
                        rig.interrupt();
                    }
                }
                commit(transaction);
            }
            rig.end();
            for (long snapshot : rig.snapshots()) {
                List<Object> values = valuesAt(snapshot);
                assertThat(values).as("seed %d at %d", seed, snapshot).hasSize(keys);
                assertThat(values.stream()
                                .map(value -> value.toString().charAt(0))
                                .distinct())
                        .as("seed %d at %d", seed, snapshot)
                        .hasSize(1);
            }
            assertThat(valuesAt(NEVER)).contains("9/0");
        }
    }

    @Test
    void changesThatAreSentAgainChangeNothingAndAreNotCounted() {
        start(Order.DATABASE, 100);
        log(50, 50, 1, 1, "first");
        log(50, -40, 2, 1, "moved back");
        log(50, 50, 3, 2, "other");
        commit(Commit.UNDATED);
        readTo(80);
        log(50, 50, 1, 1, "first");
        log(50, 50, 3, 2, "other");
        commit(Commit.UNDATED);
        readTo(90);
        assertThat(valuesAt(50)).containsOnly("moved back", "other");
        assertThat(valuesAt(90)).containsOnly("other");
        assertThat(rig.count(StoreCounters::late)).isZero();
    }

    @Test
    void aBatchLeavesOutWhatWasNeverCommitted() {
        start(Order.DATABASE, TableSettings.FOREVER, 0, NEVER, 1, new Random(1));
        log(Commit.UNDATED, 5, 1, 1, "whole");
        commit(5);
        log(Commit.UNDATED, 6, 2, 2, "abandoned");
        commit(Commit.ABANDONED);
        log(7, 7, 3, 3, "open");
        rig.end();
        assertThat(valuesAt(INITIAL)).containsOnly("whole");
    }
}
