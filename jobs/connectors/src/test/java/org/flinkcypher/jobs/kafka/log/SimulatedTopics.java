package org.flinkcypher.jobs.kafka.log;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.graph.change.Hole;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.flinkcypher.jobs.kafka.format.TransactionEnd;

/**
 * Partitions whose records arrive at given wall times, read into a sequencer as a real reader does: a few at a time,
 * and through checkpoints that are really encoded.
 */
final class SimulatedTopics implements Sequencer.Output<SimulatedTopics.Change> {
    static final String DATABASE = "db";
    static final List<String> TABLES = List.of("public.a", "public.b");

    private static final ObjectMapper JSON = new ObjectMapper();

    /** What a committed change did, and when. */
    final List<Emitted> emitted = new ArrayList<>();

    /** After how many of those each commit came. */
    final List<Integer> commits = new ArrayList<>();

    final List<Hole> holes = new ArrayList<>();
    long now = 1_000_000;

    private final List<List<Sent>> partitions = new ArrayList<>();
    private final int partitionsOfTable;
    private final int dataPartitions;
    private final Random random;
    private final long through;
    private final List<Lane<Change>> lanes = new ArrayList<>();
    private final List<EndLane> endLanes = new ArrayList<>();
    private final List<Emitted> uncommitted = new ArrayList<>();
    private final long[] offsets;
    private Sequencer<Change> sequencer;

    /** @param value null for a delete */
    record Change(int table, int key, Integer value, Stamp stamp) {}

    record Emitted(Change change, long time, ChangeBuilder.LogEntry entry) {}

    private record Sent(long arrival, long written, Change change, TransactionEnd end) {}

    SimulatedTopics(int partitionsOfTable, int endPartitions, long through, Random random) {
        this.partitionsOfTable = partitionsOfTable;
        this.through = through;
        this.random = random;
        dataPartitions = TABLES.size() * partitionsOfTable;
        offsets = new long[dataPartitions + endPartitions];
        IntStream.range(0, offsets.length).forEach(partition -> partitions.add(new ArrayList<>()));
    }

    void send(Change change, long written, long arrival) {
        append(
                change.table() * partitionsOfTable + change.key() % partitionsOfTable,
                new Sent(arrival, written, change, null));
    }

    void send(TransactionEnd end, long written, long arrival) {
        int endPartitions = offsets.length - dataPartitions;
        append(
                dataPartitions + Math.floorMod(end.transaction().hashCode(), endPartitions),
                new Sent(arrival, written, null, end));
    }

    long lastArrival() {
        return partitions.stream()
                .flatMap(List::stream)
                .mapToLong(Sent::arrival)
                .max()
                .orElse(now);
    }

    Sequencer<Change> sequencer() {
        return sequencer;
    }

    Lane<Change> lane(int partition) {
        return lanes.get(partition);
    }

    void start() {
        start(SequencerState.FRESH);
    }

    void restart() throws IOException {
        byte[] saved = JSON.writeValueAsBytes(sequencer.checkpoint());
        for (int partition = 0; partition < offsets.length; partition++) {
            offsets[partition] = partition < dataPartitions
                    ? lanes.get(partition).bookmark().offset()
                    : endLanes.get(partition - dataPartitions).bookmark();
        }
        start(JSON.readValue(saved, SequencerState.class));
    }

    /** Lets some time pass, in which each partition is read by up to {@code most} records. */
    void pass(long millis, int most) {
        now += millis;
        for (int partition = 0; partition < offsets.length; partition++) {
            for (int left = 1 + random.nextInt(most); left > 0 && offsets[partition] < end(partition); left--) {
                read(partition, offsets[partition]++);
            }
            long caughtUp = offsets[partition] == end(partition) ? now : Lane.BEHIND;
            if (partition < dataPartitions) {
                lanes.get(partition).standsAt(offsets[partition], caughtUp);
            } else {
                endLanes.get(partition - dataPartitions).standsAt(offsets[partition], caughtUp);
            }
        }
        boolean unused = sequencer.advance(now, this);
    }

    void runFor(long millis) {
        for (long end = now + millis; now < end; ) {
            pass(250, 10_000);
        }
    }

    @Override
    public void change(Change change, long time, ChangeBuilder.LogEntry entry) {
        uncommitted.add(new Emitted(change, time, entry));
    }

    @Override
    public void message(SourceMessage message) {
        if (message instanceof Commit commit) {
            uncommitted.stream()
                    .map(sent -> new Emitted(sent.change(), commit.date(sent.time()), sent.entry()))
                    .filter(dated -> dated.time() != Commit.ABANDONED)
                    .forEach(emitted::add);
            uncommitted.clear();
            commits.add(emitted.size());
        } else if (message instanceof Hole hole) {
            holes.add(hole);
        }
    }

    private void start(SequencerState saved) {
        sequencer = new Sequencer<>(saved, WaitLimits.atLeast(0), through, now);
        lanes.clear();
        endLanes.clear();
        for (int partition = 0; partition < dataPartitions; partition++) {
            String topic = DATABASE + "." + TABLES.get(partition / partitionsOfTable);
            lanes.add(
                    sequencer.addLane(topic, topic, partition % partitionsOfTable, offsets[partition], end(partition)));
        }
        for (int partition = dataPartitions; partition < offsets.length; partition++) {
            endLanes.add(sequencer.addEndLane(DATABASE, partition, offsets[partition]));
        }
    }

    private void read(int partition, long offset) {
        Sent sent = partitions.get(partition).get((int) offset);
        if (partition < dataPartitions) {
            lanes.get(partition)
                    .add(sent.change(), 1, offset, sent.change().stamp(), false, sent.written(), sent.arrival());
        } else {
            endLanes.get(partition - dataPartitions).add(sent.end(), offset, sent.written(), sent.arrival());
        }
    }

    /** A record that is delayed holds up those behind it. */
    private void append(int partition, Sent sent) {
        List<Sent> records = partitions.get(partition);
        long arrival = Math.max(
                sent.arrival(),
                records.isEmpty() ? 0 : records.get(records.size() - 1).arrival());
        records.add(new Sent(arrival, sent.written(), sent.change(), sent.end()));
    }

    private long end(int partition) {
        List<Sent> records = partitions.get(partition);
        int end = (int) offsets[partition];
        while (end < records.size() && records.get(end).arrival() <= now) {
            end++;
        }
        return end;
    }
}
