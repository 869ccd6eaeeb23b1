package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.LocalGraph;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.kafka.Changelog.Line;
import org.flinkcypher.jobs.source.GraphInput;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is missing from a topic, or comes too late, is never passed over in silence. */
class TopicHolesTest extends KafkaScene {
    private static final String IDS = "MATCH (a:A) RETURN a.id";
    private static final String TABLE =
            "nodes: [{label: A, key: id, source: [%s{topic: a, servers: localhost:9092%s}]%s}]";

    private void trimTo(long offset) throws Exception {
        broker.admin()
                .deleteRecords(Map.of(new TopicPartition(topic("a"), 0), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    private void sendAt(long time, int id) throws Exception {
        send("a", 0, time, Integer.toString(id), "{'id':" + id + "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", format: debezium"})
    void aLostHeadIsRefusedUnlessFilesOrTheDefinitionStandForIt(String format) throws Exception {
        define(TABLE.formatted("", format, ""), 1);
        for (int id = 1; id <= 3; id++) {
            sendAt(id * 1000L, id);
        }
        trimTo(2);
        assertThat(run("query", IDS).failure(1))
                .contains("has lost the first 2 records of partition 0", "'partial: true'");
        define(TABLE.formatted("", format + ", partial: true", ""), 1);
        assertThat(query(IDS)).containsExactly("3");
        Files.writeString(folder.resolve("a.csv"), "id\n1\n2\n");
        define(TABLE.formatted("a.csv, ", format, ""), 1);
        assertThat(query(IDS)).containsExactlyInAnyOrder("1", "2", "3");
        trimTo(3);
        define(TABLE.formatted("", format, ""), 1);
        assertThat(Invocation.withInput(IDS + ";", "shell", "--graph", graph()).failure(1))
                .contains("has lost the first 3 records");
    }

    @Test
    void noSnapshotIsShownWhileLostRecordsWouldBeInTheirWindow() throws Exception {
        define(TABLE.formatted("", "", ", retain: 3s"), 1);
        for (int id = 1; id <= 6; id++) {
            sendAt(id * 1000L, id);
        }
        trimTo(1);
        assertThat(run("query", IDS, "--as-of", "4000").failure(1)).contains("within the 'retain' of A");
        assertThat(query(IDS)).containsExactlyInAnyOrder("4", "5", "6");
        try (Watch watch = watch(IDS)) {
            watch.await().until(() -> watch.changes().lines().size() >= 3);
            assertThat(watch.changes().lines())
                    .startsWith(new Line(5000, 1, "3"), new Line(5000, 1, "4"), new Line(5000, 1, "5"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", format: debezium"})
    void aStartCoversWhatItsSnapshotHadReadAndNoMore(String format) throws Exception {
        define(TABLE.formatted("", format, ""), 1);
        sendAt(1000, 1);
        sendAt(2000, 2);
        startFromSnapshotAsOf(5000);
        sendAt(3000, 3);
        sendAt(9000, 4);
        trimTo(2);
        assertThat(query(IDS)).as("3 came after the snapshot").containsExactlyInAnyOrder("1", "2", "3", "4");
        trimTo(3);
        assertThat(run("query", IDS).failure(1)).contains("newer than the start");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", format: debezium"})
    void aStartDoesNotCoverWhatWasTooNewForItsSnapshot(String format) throws Exception {
        define(TABLE.formatted("", format, ""), 1);
        sendAt(1000, 1);
        sendAt(8000, 2);
        sendAt(9000, 3);
        startFromSnapshotAsOf(5000);
        trimTo(1);
        assertThat(query(IDS)).containsExactlyInAnyOrder("1", "2", "3");
        trimTo(2);
        assertThat(run("query", IDS).failure(1)).contains("newer than the start");
    }

    @Test
    void aRowThatWasCancelledBeforeTheStartStaysCancelled() throws Exception {
        define(TABLE.formatted("", "", ", time: at"), 1);
        send("a", 0, 1000L, "1", "{'id':1,'at':9000}");
        send("a", 0, 2000L, "1", null);
        send("a", 0, 3000L, "2", "{'id':2,'at':9000}");
        startFromSnapshotAsOf(5000);
        assertThat(query(IDS)).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", format: debezium"})
    void theLostHeadOfATableThatOnlyMovesTheClockDoesNotMatter(String format) throws Exception {
        define("""
                nodes:
                  - {label: A, key: id, source: {topic: a, servers: localhost:9092%s}}
                  - {label: B, key: id, source: {topic: b, servers: localhost:9092}, retain: 5s}""".formatted(format), 1);
        send("b", 0, 1000L, null, "{'id':1}");
        send("b", 0, 4000L, null, "{'id':2}");
        sendAt(1000, 1);
        sendAt(7000, 2);
        trimTo(1);
        assertThat(query("MATCH (b:B) RETURN b.id")).containsExactly("2");
    }

    @Test
    void onlyAFreshJobGoesOverTombstonesThatCompactionMayHaveDropped() throws Exception {
        create(
                "a",
                1,
                Map.of(
                        "cleanup.policy",
                        "compact",
                        "segment.ms",
                        "1",
                        "min.cleanable.dirty.ratio",
                        "0",
                        "delete.retention.ms",
                        "0"));
        define(TABLE.formatted("", "", ""), 1);
        sendAt(1000, 1);
        try (Watch watch = watch(IDS)) {
            watch.awaitRows("1");
            watch.stop();
        }
        startFromSnapshotAsOf(1500);
        send("a", 0, 2000L, "1", null);
        long[] time = {2000};
        ChildJvm.await().until(() -> {
            sendAt(time[0] += 1000, 2);
            return !committedValues("a").contains(null);
        });
        assertThat(run("query", IDS).failure(1)).contains("deletes may have gone unread", "without this 'start'");
        define(TABLE.formatted("", "", ""), 1);
        assertThat(query(IDS)).containsExactly("2");
        try (Watch watch = watch(IDS, "--resume", folder.resolve("state").toString())) {
            assertThat(watch.exitStatus()).isEqualTo(1);
            assertThat(watch.errors()).contains("deletes may have gone unread", "Start the job afresh");
        }
    }

    @Test
    void changesThatComeAfterTheirWindowAreDeadLettersBesideTheCheckpoints() throws Exception {
        Files.createDirectory(folder.resolve("in"));
        define(TABLE.formatted("{path: in, follow: true}, ", "", ", time: at, retain: 1m"), 2);
        long start = 1_700_000_000_000L;
        send("a", "{'id':1,'at':%d}".formatted(start + 3_600_000));
        try (Watch watch = watch(IDS, "--every", "100ms", "--checkpoint-every", "200ms")) {
            watch.awaitRows("1");
            send("a", 1, null, "2", "{'id':2,'at':%d}".formatted(start));
            Files.writeString(folder.resolve("in/late.csv"), "id,at\n3," + start + "\n");
            Path letters = folder.resolve("state/dead-letters");
            watch.await()
                    .until(() -> Files.exists(letters)
                            && TopicFailuresTest.committedLines(letters).size() == 2);
            watch.stop();
            assertThat(TopicFailuresTest.committedLines(letters))
                    .allMatch(letter -> letter.contains("after the 'retain' of A had ended it"))
                    .satisfiesExactlyInAnyOrder(
                            letter -> assertThat(letter)
                                    .contains("partition 1, offset 0", "\"key\":\"2\"", "\\\"id\\\":2"),
                            letter -> assertThat(letter).contains("late.csv, line 2", "\"id\":3"));
            assertThat(watch.errors()).contains("dead letters: 2", "dead-letters");
        }
    }

    @Test
    void aTombstoneDoesNotOutrankTheInsertAfterItNorATimeInTheFutureMoveTheDefault() throws Exception {
        define(TABLE.formatted("", "", ", time: at, retain: 1h"), 1);
        long now = System.currentTimeMillis();
        send("a", 0, now - 55_000, "1", "{'id':1,'at':%d}".formatted(now - 60_000));
        send("a", 0, now - 54_000, "1", null);
        send("a", 0, now - 53_000, "1", "{'id':1,'at':%d}".formatted(now - 58_000));
        send("a", "{'id':2,'at':%d}".formatted(now * 10));
        assertThat(query(IDS)).containsExactly("1");
        assertThat(run("query", IDS).err()).contains("Changes of A whose time lies in the future are left out");
        assertThat(query(IDS, "--as-of", Long.toString(now - 54_001))).containsExactly("1");
    }

    @Test
    void theShellReadsAllTopicsAsOfOneMoment() throws Exception {
        define("""
                nodes:
                  - {label: A, key: id, source: {topic: a, servers: localhost:9092}}
                  - {label: B, key: id, source: {topic: b, servers: localhost:9092}}""", 1);
        try (LocalGraph graph =
                new LocalGraph(GraphInput.open(graph().toString()).graph(), JobOptions.LATEST, 1, true)) {
            for (String label : List.of("A", "B")) {
                send("a", "{'id':'" + label + "'}");
                send("b", "{'id':'" + label + "'}");
                assertThat(graph.execute("MATCH (n:" + label + ") RETURN count(*)", Map.of())
                                .rows()
                                .get(0)
                                .row(0))
                        .containsExactly(1L);
            }
        }
    }
}
