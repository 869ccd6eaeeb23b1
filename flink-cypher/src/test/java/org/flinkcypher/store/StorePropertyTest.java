package org.flinkcypher.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.flinkcypher.graph.Snapshots.INITIAL;
import static org.flinkcypher.graph.Snapshots.NEVER;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.junit.jupiter.api.Test;

/**
 * Random changes through readers, clock and store, against a replay of the sorted changes into a map. Checkpoints and
 * rescaling fall between random steps.
 */
class StorePropertyTest {
    private static final int SEEDS = 250;
    private static final int READERS = 3;
    private static final long DISORDER = 15;

    private enum Kind {
        UPSERT,
        KEEP_B,
        PATCH_B,
        DELETE,
        TRUNCATE
    }

    private record Change(long time, int partition, long offset, Kind kind, Object key, Long a, String b) {}

    @Test
    void filesInAnyOrderReplayExactly() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            TableSettings settings = settings(random);
            long every = 1L + random.nextInt(20);
            boolean durable = random.nextBoolean();
            List<Change> changes = changes(random, settings, settings.keyed() || durable);
            StoreRig rig = rig(StoreRig.spec(settings, SourceTiming.FINITE, every, NEVER, durable), random);
            feedShuffled(rig, changes, settings, durable, random);
            assertEverySnapshot(rig, changes, settings, every, seed);
            if (durable) {
                assertThat(rig.replay()).as("seed %d", seed).isEqualTo(rig.at(NEVER));
            }
        }
    }

    @Test
    void aBatchIsTheGraphAsOfItsTime() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            TableSettings settings = settings(random);
            long asOf = random.nextBoolean() ? NEVER : random.nextInt(240) - 40;
            boolean durable = random.nextBoolean();
            List<Change> changes = changes(random, settings, settings.keyed() || durable);
            StoreRig rig = rig(StoreRig.spec(settings, SourceTiming.FINITE, 0, asOf, durable), random);
            feedShuffled(rig, changes, settings, durable, random);
            assertThat(rig.at(INITIAL))
                    .as("seed %d", seed)
                    .isEqualTo(naive(changes, settings, asOf == NEVER ? lastTime(changes) : asOf));
        }
    }

    @Test
    void aLiveSourceWithinItsDisorderBoundIsExact() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            TableSettings settings = settings(random);
            long every = 1L + random.nextInt(20);
            List<Change> changes = changes(random, settings, true);
            StoreRig rig = rig(StoreRig.spec(settings, SourceTiming.live(DISORDER, false), every, NEVER, true), random);
            List<List<Change>> partitions = disordered(changes, random);
            long[] newest = {INITIAL, INITIAL, INITIAL};
            while (partitions.stream().anyMatch(partition -> !partition.isEmpty())) {
                int reader = random.nextInt(READERS);
                List<Change> partition = partitions.get(reader);
                List<Change> polled = partition.subList(0, Math.min(partition.size(), random.nextInt(6)));
                write(rig, reader, polled, settings);
                newest[reader] = Math.max(newest[reader], lastTime(polled));
                polled.clear();
                if (partition.isEmpty() || partition.get(0).time() != INITIAL) {
                    rig.mark(reader, Progress.State.READING, newest[reader]);
                }
                if (random.nextInt(10) == 0) {
                    rig.interrupt();
                }
            }
            rig.end();
            assertEverySnapshot(rig, changes, settings, every, seed);
            assertThat(rig.replay()).as("seed %d", seed).isEqualTo(rig.at(NEVER));
        }
    }

    private static void assertEverySnapshot(
            StoreRig rig, List<Change> changes, TableSettings settings, long every, int seed) {
        long last = Snapshots.showing(lastTime(changes), every);
        assertThat(rig.frontier()).as("seed %d", seed).isEqualTo(last);
        assertThat(rig.snapshots()).allMatch(time -> time == INITIAL || time % every == 0);
        assertThat(rig.at(INITIAL)).as("seed %d", seed).isEqualTo(naive(changes, settings, INITIAL));
        for (long time = Snapshots.showing(-40, every); time <= last; time += every) {
            assertThat(rig.at(time)).as("seed %d at %d", seed, time).isEqualTo(naive(changes, settings, time));
        }
    }

    private static StoreRig rig(StoreSpec spec, Random random) {
        StoreRig rig =
                new StoreRig(spec, READERS, 1 + random.nextInt(3), random.nextBoolean() ? 4000 : 1 << 30, random);
        rig.lags = true;
        return rig;
    }

    private static TableSettings settings(Random random) {
        return new TableSettings(
                random.nextInt(4) > 0, random.nextBoolean() ? TableSettings.FOREVER : 1 + random.nextInt(60));
    }

    private static List<Change> changes(Random random, TableSettings settings, boolean truncates) {
        List<Change> changes = new ArrayList<>();
        for (int offset = random.nextInt(150); offset > 0; offset--) {
            long time = random.nextInt(6) == 0 ? INITIAL : random.nextInt(200) - 30;
            Kind kind = settings.keyed() && random.nextBoolean() ? Kind.values()[random.nextInt(4)] : Kind.UPSERT;
            if (truncates && time != INITIAL && random.nextInt(100) == 0) {
                kind = Kind.TRUNCATE;
            }
            Object key = random.nextBoolean() ? (Object) (long) random.nextInt(6) : "k" + random.nextInt(6);
            Long a = random.nextInt(5) == 0 ? null : (long) random.nextInt(3);
            String b = random.nextInt(5) == 0 ? null : key + "/" + random.nextInt(3);
            changes.add(new Change(time, random.nextInt(READERS), offset, kind, key, a, b));
        }
        return changes;
    }

    private static List<List<Change>> disordered(List<Change> changes, Random random) {
        Map<Change, Long> arrival = new HashMap<>();
        changes.forEach(change -> arrival.put(change, change.time() + random.nextInt((int) DISORDER + 1)));
        List<List<Change>> partitions = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        changes.stream()
                .sorted(Comparator.comparing(arrival::get))
                .forEach(change -> partitions.get(change.partition()).add(change));
        return partitions;
    }

    private static void feedShuffled(
            StoreRig rig, List<Change> changes, TableSettings settings, boolean restarts, Random random) {
        List<Change> left = new ArrayList<>(changes);
        Collections.shuffle(left, random);
        while (!left.isEmpty()) {
            List<Change> some = left.subList(0, Math.min(left.size(), 1 + random.nextInt(20)));
            write(rig, random.nextInt(READERS), some, settings);
            some.clear();
            if (restarts && random.nextInt(6) == 0) {
                rig.interrupt();
            }
        }
        rig.end();
    }

    private static void write(StoreRig rig, int reader, List<Change> changes, TableSettings settings) {
        ChangeBuilder builder = rig.builder();
        for (Change change : changes) {
            if (settings.keyed()) {
                builder.key().set(change.key());
            }
            builder.set(0, change.a());
            builder.set(1, change.b());
            switch (change.kind()) {
                case UPSERT -> builder.upsert(change.time(), change.partition(), change.offset());
                case KEEP_B -> builder.upsertKeeping(List.of("b"), change.time(), change.partition(), change.offset());
                case PATCH_B -> builder.patch(List.of("b"), change.time(), change.partition(), change.offset());
                case DELETE -> builder.delete(change.time(), change.partition(), change.offset());
                case TRUNCATE -> rig.send(reader, builder.truncate(change.time(), change.partition(), change.offset()));
            }
        }
        rig.send(reader, builder.build());
    }

    private static long lastTime(List<Change> changes) {
        return changes.stream().mapToLong(Change::time).max().orElse(INITIAL);
    }

    private record Element(long time, Long a, String b) {
        boolean isPresentAt(long at, long retain) {
            return time == INITIAL || at - time < retain;
        }
    }

    private static Map<List<Object>, Long> naive(List<Change> changes, TableSettings settings, long asOf) {
        Map<Object, Element> elements = new HashMap<>();
        changes.stream()
                .filter(change -> change.time() <= asOf)
                .sorted(Comparator.comparingLong(Change::time)
                        .thenComparingInt(Change::partition)
                        .thenComparingLong(Change::offset))
                .forEach(change -> {
                    Object key = settings.keyed() ? change.key() : change;
                    Element old = elements.get(key);
                    if (old == null || !old.isPresentAt(change.time(), settings.retain())) {
                        old = new Element(0, null, null);
                    }
                    switch (change.kind()) {
                        case UPSERT -> elements.put(key, new Element(change.time(), change.a(), change.b()));
                        case KEEP_B -> elements.put(key, new Element(change.time(), change.a(), old.b()));
                        case PATCH_B -> elements.put(key, new Element(change.time(), old.a(), change.b()));
                        case DELETE -> elements.remove(key);
                        case TRUNCATE -> elements.clear();
                    }
                });
        Map<List<Object>, Long> rows = new HashMap<>();
        elements.values().stream()
                .filter(element -> element.isPresentAt(asOf, settings.retain()))
                .forEach(element -> StoreRig.add(rows, Arrays.asList(element.a(), element.b()), 1));
        return rows;
    }
}
