package org.flinkcypher.jobs.kafka.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.flinkcypher.jobs.kafka.format.TransactionEnd;
import org.flinkcypher.jobs.kafka.log.SimulatedTopics.Change;
import org.flinkcypher.jobs.kafka.log.SimulatedTopics.Emitted;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random transactions are spread over partitions, delayed and sent again. Whatever a snapshot could show must be a state
 * that the database had, and in the end its last.
 */
class SequencerPropertyTest {
    private static final int SEEDS = 150;

    enum Positions {
        /** They rise along the stream, as PostgreSQL's {@code sequence} does. */
        COMMIT_ORDER,
        /** Transactions interleave, as by its bare {@code lsn}. */
        ROW_ORDER,
        /** They rise, but each change has the time at which its statement began, as on MariaDB. */
        BINLOG
    }

    private record Committed(List<Change> changes, TransactionEnd end, long time) {}

    @ParameterizedTest
    @CsvSource({
        "COMMIT_ORDER, 0",
        "COMMIT_ORDER, 1",
        "COMMIT_ORDER, 3",
        "ROW_ORDER, 0",
        "ROW_ORDER, 1",
        "BINLOG, 0",
        "BINLOG, 1"
    })
    void everySnapshotIsAPrefixOfTheLog(Positions positions, int endPartitions) throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            List<Committed> log = log(positions, endPartitions > 0, random);
            SimulatedTopics topics = new SimulatedTopics(1 + random.nextInt(3), endPartitions, Snapshots.NEVER, random);
            send(log, topics, endPartitions, random);
            topics.start();
            while (topics.now < topics.lastArrival()) {
                topics.pass(random.nextInt(400), 6);
                if (random.nextInt(25) == 0) {
                    topics.restart();
                }
            }
            topics.runFor(30_000);
            String name = positions + ", seed " + seed;
            assertPrefixes(log, topics, positions != Positions.ROW_ORDER, name);
            assertThat(state(topics.emitted)).as(name).isEqualTo(states(log).get(log.size()));
        }
    }

    @ParameterizedTest
    @CsvSource({"COMMIT_ORDER, 0", "COMMIT_ORDER, 1", "ROW_ORDER, 1", "BINLOG, 1"})
    void aBatchJobReadsAPrefixWheneverItStarts(Positions positions, int endPartitions) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            List<Committed> log = log(positions, endPartitions > 0, random);
            long through = log.get(random.nextInt(log.size())).time();
            SimulatedTopics topics = new SimulatedTopics(1 + random.nextInt(3), endPartitions, through, random);
            send(log, topics, endPartitions, random);
            boolean startsLast = random.nextBoolean();
            topics.now = startsLast ? topics.lastArrival() : random.nextLong(topics.now, topics.lastArrival());
            topics.start();
            do {
                topics.pass(100, 50);
            } while (!topics.sequencer().isFinished());
            String name = positions + ", seed " + seed;
            assertPrefixes(log, topics, false, name);
            if (startsLast && positions != Positions.ROW_ORDER) {
                assertThat(state(topics.emitted)).as(name).isEqualTo(states(log).get(countThrough(log, through)));
            }
        }
    }

    /** A snapshot may end at any commit, and between any two times. */
    private static void assertPrefixes(List<Committed> log, SimulatedTopics topics, boolean onTime, String name) {
        List<Map<List<Integer>, Integer>> states = states(log);
        List<Emitted> emitted = topics.emitted;
        int reached = 0;
        for (int end = 1; end <= emitted.size(); end++) {
            long time = emitted.get(end - 1).time();
            boolean lastOfTime = end == emitted.size() || emitted.get(end).time() != time;
            if (lastOfTime || topics.commits.contains(end)) {
                Map<List<Integer>, Integer> state = state(emitted.subList(0, end));
                int further = states.subList(reached, states.size()).indexOf(state);
                assertThat(further).as("%s, after %d changes", name, end).isNotNegative();
                reached += further;
                if (lastOfTime && onTime) {
                    assertThat(state).as("%s, as of %d", name, time).isEqualTo(states.get(countThrough(log, time)));
                }
            }
            assertThat(end == emitted.size() || emitted.get(end).time() >= time)
                    .as(name)
                    .isTrue();
        }
    }

    private static int countThrough(List<Committed> log, long time) {
        return (int) log.stream()
                .takeWhile(transaction -> transaction.time() <= time)
                .count();
    }

    /** As the store does, it lets the greater position win. */
    private static Map<List<Integer>, Integer> state(List<Emitted> emitted) {
        Map<List<Integer>, Emitted> rows = new HashMap<>();
        for (Emitted each : emitted) {
            rows.merge(
                    List.of(each.change().table(), each.change().key()),
                    each,
                    (old, next) -> old.entry().position().compareTo(next.entry().position()) > 0 ? old : next);
        }
        Map<List<Integer>, Integer> state = new HashMap<>();
        rows.forEach(
                (key, row) -> state.compute(key, (same, none) -> row.change().value()));
        return state;
    }

    private static List<Map<List<Integer>, Integer>> states(List<Committed> log) {
        List<Map<List<Integer>, Integer>> states = new ArrayList<>(List.of(Map.of()));
        for (Committed transaction : log) {
            Map<List<Integer>, Integer> state = new HashMap<>(states.get(states.size() - 1));
            transaction
                    .changes()
                    .forEach(change ->
                            state.compute(List.of(change.table(), change.key()), (key, old) -> change.value()));
            states.add(state);
        }
        return states;
    }

    private static List<Committed> log(Positions positions, boolean metadata, Random random) {
        List<Committed> log = new ArrayList<>();
        Map<List<Integer>, Long> lastOfRow = new HashMap<>();
        long clock = 0;
        int value = 0;
        for (int id = 1; id <= 40; id++) {
            clock += random.nextInt(3) * 10L;
            List<Change> changes = new ArrayList<>();
            // The counts also cover a table that the graph does not read.
            Map<String, Long> counts = new HashMap<>(Map.of("public.unread", 1L));
            long lsn = id * 100L - random.nextInt(300);
            long newest = Snapshots.INITIAL;
            for (int left = 1 + random.nextInt(5); left > 0; left--) {
                int table = random.nextInt(2);
                int key = random.nextInt(8);
                lsn = Math.max(lsn, lastOfRow.getOrDefault(List.of(table, key), 0L)) + 1;
                lastOfRow.put(List.of(table, key), lsn);
                long time = positions == Positions.BINLOG ? clock - random.nextInt(40) : clock;
                newest = Math.max(newest, time);
                String name = SimulatedTopics.TABLES.get(table);
                int number = counts.merge(name, 1L, Long::sum).intValue();
                boolean ordered = positions != Positions.ROW_ORDER;
                Stamp stamp = new Stamp(
                        SimulatedTopics.DATABASE,
                        name,
                        time,
                        new LogPosition(ordered ? id : 0, lsn),
                        ordered,
                        "t" + id,
                        metadata ? number : 0,
                        Stamp.Phase.STREAMED);
                changes.add(new Change(table, key, random.nextInt(6) == 0 ? null : ++value, stamp));
            }
            log.add(new Committed(changes, new TransactionEnd("t" + id, clock, counts), metadata ? clock : newest));
        }
        return log;
    }

    /** With metadata a partition may stall for a minute. Without, only for the short gap that is promised to be safe. */
    private static void send(List<Committed> log, SimulatedTopics topics, int endPartitions, Random random) {
        List<Object> records = new ArrayList<>();
        for (Committed transaction : log) {
            records.addAll(transaction.changes());
            if (endPartitions > 0) {
                records.add(transaction.end());
            }
        }
        long wall = topics.now;
        for (int next = 0; next < records.size(); next++) {
            wall += random.nextInt(60);
            boolean mayStall = endPartitions == 1 || (endPartitions > 1 && records.get(next) instanceof Change);
            long delay = mayStall && random.nextInt(30) == 0 ? random.nextInt(60_000) : random.nextInt(900);
            if (records.get(next) instanceof Change change) {
                topics.send(change, wall, wall + delay);
            } else {
                topics.send((TransactionEnd) records.get(next), wall, wall + delay);
            }
            if (random.nextInt(70) == 0) {
                next = Math.max(-1, next - random.nextInt(endPartitions > 0 ? 25 : 12));
            }
        }
    }
}
