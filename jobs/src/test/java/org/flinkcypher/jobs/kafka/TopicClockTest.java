package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.flinkcypher.jobs.kafka.Changelog.Line;
import org.junit.jupiter.api.Test;

/** What the docs say under "Time", on a real broker. */
class TopicClockTest extends KafkaScene {
    private static final String NAMES = "MATCH (e:Event) RETURN e.id, e.name";

    private void defineEvents(int partitions, String topicSettings, String tableSettings) throws Exception {
        define(
                "nodes: [{label: Event, key: id, source: {topic: events, servers: localhost:9092" + topicSettings + "}"
                        + tableSettings + "}]",
                partitions);
    }

    @Test
    void aLateChangeTakesEffectInTheNextSnapshotUnlessItsWindowHasEnded() throws Exception {
        defineEvents(1, ", eventTimeOnly: true, disorder: 1s", ", time: at, retain: 8s");
        send("events", "{'id':1,'name':'first','at':10000}");
        send("events", "{'id':2,'name':'second','at':13500}");
        try (Watch watch = watch(NAMES, "--marks")) {
            watch.await().until(() -> watch.changes().complete() == 12_000);
            send("events", "{'id':3,'name':'disorderly','at':12600}");
            send("events", "{'id':4,'name':'late','at':10500}");
            send("events", "{'id':1,'name':'corrected','at':9000}");
            send("events", "{'id':5,'name':'ended','at':2000}");
            send("events", "{'id':6,'name':'last','at':30000}");
            watch.await().until(() -> watch.changes().complete() >= 22_000);
            assertThat(watch.changes().lines())
                    .containsExactly(
                            new Line(10_000, 1, "1 first"),
                            new Line(13_000, 1, "1 corrected"),
                            new Line(13_000, -1, "1 first"),
                            new Line(13_000, 1, "3 disorderly"),
                            new Line(13_000, 1, "4 late"),
                            new Line(14_000, 1, "2 second"),
                            new Line(17_000, -1, "1 corrected"),
                            new Line(19_000, -1, "4 late"),
                            new Line(21_000, -1, "3 disorderly"),
                            new Line(22_000, -1, "2 second"));
        }
    }

    @Test
    void aQuietTopicShowsAndExpiresAMessageWhateverItsOtherPartitionsDo() throws Exception {
        defineEvents(3, "", ", retain: 2s");
        long sent = System.currentTimeMillis();
        send("events", 1, sent, null, "{'id':1,'name':'alone'}");
        try (Watch watch = watch(NAMES)) {
            watch.await().until(() -> watch.changes().lines().size() == 2);
            long shown = Math.floorDiv(sent + 999, 1000) * 1000;
            assertThat(watch.changes().lines())
                    .containsExactly(new Line(shown, 1, "1 alone"), new Line(shown + 2000, -1, "1 alone"));
        }
    }

    @Test
    void aTimeFarInTheFutureExpiresNothingAndANewPartitionIsRead() throws Exception {
        defineEvents(2, "", ", retain: 1h");
        send("events", "{'id':1,'name':'kept'}");
        long nextYear = System.currentTimeMillis() + Duration.ofDays(365).toMillis();
        send("events", 1, nextYear, null, "{'id':2,'name':'future'}");
        try (Watch watch = watch(NAMES, "--every", "100ms")) {
            watch.awaitRows("1 kept");
            broker.admin()
                    .createPartitions(Map.of(topic("events"), NewPartitions.increaseTo(3)))
                    .all()
                    .get();
            send("events", 2, null, null, "{'id':3,'name':'new'}");
            watch.awaitRows("1 kept", "3 new");
            assertThat(watch.changes().lines()).hasSize(2);
        }
    }

    @Test
    void aBacklogIsNeverTakenForQuiet() throws Exception {
        defineEvents(3, "", ", time: at");
        int seconds = 40;
        int busy = 1000;
        try (var producer = broker.producer(Map.of())) {
            for (int second = 1; second <= seconds; second++) {
                for (int i = 0; i <= busy; i++) {
                    String row = "{'id':%d,'at':%d}".formatted(second * 10_000 + i, second * 1000);
                    var unused = producer.send(new ProducerRecord<>(topic("events"), i / busy, null, Broker.json(row)));
                }
            }
        }
        // The small fetches make the busy partition trail far behind the sparse one.
        defineEvents(3, ", properties: {max.partition.fetch.bytes: 20000}", ", time: at");
        try (Watch watch = watch("MATCH (e:Event) RETURN count(*)")) {
            watch.awaitRows(Integer.toString(seconds * (busy + 1)));
            for (int second = 1; second <= seconds; second++) {
                assertThat(watch.changes().rowsAsOf(second * 1000L))
                        .containsExactly(Integer.toString(second * (busy + 1)));
            }
        }
    }

    @Test
    void anOpenTransactionHoldsTheClockAndAnAbortedOneIsPassed() throws Exception {
        defineEvents(2, "", ", time: at");
        List<Line> expected = new ArrayList<>(List.of(new Line(1000, 1, "1 early")));
        try (var producer =
                broker.producer(Map.of("transactional.id", topic("events"), "transaction.timeout.ms", 600_000))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(event(0, "{'id':9,'name':'aborted','at':1000}")).get();
            producer.abortTransaction();
            send("events", 0, null, null, "{'id':1,'name':'early','at':1000}");
            send("events", 0, null, null, "{'id':2,'name':'next','at':2000}");
            send("events", 1, null, null, "{'id':4,'name':'other','at':9000}");
            producer.beginTransaction();
            producer.send(event(0, "{'id':3,'name':'slow','at':3000}")).get();
            assertThat(query(NAMES + " ORDER BY e.id")).containsExactly("1 early", "2 next", "4 other");
            try (Watch watch = watch(NAMES)) {
                watch.awaitRows("1 early");
                watch.await()
                        .during(Duration.ofSeconds(1))
                        .until(() -> watch.changes().lines().equals(expected));
                producer.commitTransaction();
                expected.addAll(List.of(
                        new Line(2000, 1, "2 next"), new Line(3000, 1, "3 slow"), new Line(9000, 1, "4 other")));
                watch.await()
                        .untilAsserted(() -> assertThat(watch.changes().lines()).isEqualTo(expected));
            }
        }
    }

    private ProducerRecord<String, String> event(int partition, String value) {
        return new ProducerRecord<>(topic("events"), partition, null, Broker.json(value));
    }
}
