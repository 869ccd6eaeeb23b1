package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class TopicHistoryTest extends OutputHistoryContract {
    @Override
    String newOutput(String name) throws Exception {
        create(name, 1, Map.of());
        return address(name);
    }

    @Override
    List<String> lines(String name) {
        return committedValues(name);
    }

    @Override
    String fillAsRelease() throws Exception {
        for (String line : Files.readAllLines(folder.resolve("release/topic.jsonl"))) {
            addAsRelease(line);
        }
        return "savepoint-topic";
    }

    @Override
    void addAsRelease(String line) throws Exception {
        send("out", line);
    }

    private List<String> upserts() {
        return broker.committed(topic("out")).stream()
                .map(record -> (record.key() + " " + record.value()).replace("\"", ""))
                .toList();
    }

    @Test
    void aFreshStartUpsertsOnlyTheKeysThatDiffer() throws Exception {
        arrive("2000,insert,2,noor,7", "3000,insert,3,eve,1", "4000,update,2,noor,8");
        try (Watch watch = start("--key", "owner")) {
            watch.await().until(() -> upserts().size() == 4);
        }
        assertThat(failure(start("--key", "price", "--reconcile"), 2)).contains("was written with --key owner");
        arrive("1500,update,1,ada,6");

        String edited = "MATCH (i:Item) WHERE i.price > 1 RETURN i.owner AS owner, i.price AS price";
        try (Watch watch = writing(edited, out, "--key", "owner", "--reconcile")) {
            watch.await().until(() -> upserts().size() > 4);
            watch.stop();
        }
        assertThat(upserts().subList(4, upserts().size()))
                .containsExactlyInAnyOrder("{owner:ada} {owner:ada,price:6}", "{owner:eve} null");
    }

    @Test
    void aTrimmedTopicResumesButIsNotReconciledAndANewOneOfItsNameIsEmpty() throws Exception {
        String savepoint = firstRun();
        broker.admin()
                .deleteRecords(Map.of(new TopicPartition(topic("out"), 0), RecordsToDelete.beforeOffset(1)))
                .all()
                .get();
        assertThat(failure(start("--reconcile"), 2)).contains("deleted the oldest records");
        arrive("2000,insert,2,noor,7");
        try (Watch watch = start("--resume", savepoint)) {
            awaitChanges(watch, "2000 1 noor 7");
            savepoint = stop(watch);
        }

        broker.admin().deleteTopics(List.of(topic("out"))).all().get();
        ChildJvm.await().until(() -> !broker.admin().listTopics().names().get().contains(topic("out")));
        broker.admin()
                .createTopics(List.of(new NewTopic(topic("out"), 1, (short) 1)))
                .all()
                .get();
        ChildJvm.await().until(() -> broker.admin().listTopics().names().get().contains(topic("out")));
        assertThat(failure(start("--resume", savepoint), 2)).contains("lacks results");
        try (Watch watch = start()) {
            awaitChanges(watch, "1000 1 ada 5", "2000 1 noor 7");
        }
    }

    @Test
    void aFreshStartRepeatsNoAlertThatTheBrokerHasDeleted() throws Exception {
        arrive("2000,insert,2,noor,7");
        try (Watch watch = start("--alert", "owner")) {
            awaitChanges(watch, "1000 1 ada 5", "2000 1 noor 7");
        }
        broker.admin()
                .deleteRecords(Map.of(new TopicPartition(topic("out"), 0), RecordsToDelete.beforeOffset(-1)))
                .all()
                .get();
        arrive("2050,insert,3,eve,1", "3000,delete,1,,", "4000,insert,1,ada,6");
        try (Watch watch = start("--alert", "owner", "--reconcile")) {
            awaitChanges(watch, "2100 1 eve 1", "4000 1 ada 6");
        }
    }

    @Test
    void aCompactedTopicIsRefusedForRecordsWithoutAKey() throws Exception {
        create("compacted", 1, Map.of("cleanup.policy", "compact,delete"));

        assertThat(failure(writing(ITEMS, address("compacted")), 2)).contains("is compacted", "--key");
        assertThat(failure(start("--dead-letters", address("compacted")), 2)).contains("dead letters have no key");
    }

    /** The operators that report a file's bad records have finished by the savepoint. */
    @Test
    void deadLettersMoveAndSourcesAreAddedAfterAFileHasBeenRead() throws Exception {
        Files.writeString(folder.resolve("first.csv"), "id,owner,price\n7,eve,lots\n");
        Files.createDirectory(folder.resolve("more"));
        String definition = "nodes: [{label: Item, key: id, time: at, op: op, types: {price: integer}, source: [%s]}]";
        String sources = "first.csv, {path: incoming, follow: true, format: csv}";
        Files.writeString(graph(), definition.formatted(sources));
        String letters = folder.resolve("letters").toString();
        String dead = newOutput("dead");
        String savepoint = firstRun("--dead-letters", letters);
        savepoint = resumeWithAnItem(savepoint, 2, dead);
        Files.writeString(graph(), definition.formatted(sources + ", {path: more, follow: true, format: csv}"));
        savepoint = resumeWithAnItem(savepoint, 3, dead);
        resumeWithAnItem(savepoint, 4, folder.resolve("other letters").toString());

        assertThat(TopicFailuresTest.committedLines(Path.of(letters))).hasSize(1);
        assertThat(lines("dead")).hasSize(2);
    }

    private String resumeWithAnItem(String savepoint, int id, String deadLetters) throws Exception {
        arrive(id + "000,insert,9,sam,lots", id + "000,insert," + id + ",noor," + id);
        try (Watch watch = start("--resume", savepoint, "--dead-letters", deadLetters)) {
            watch.await().until(() -> changes(lines("out")).size() == id);
            return stop(watch);
        }
    }

    @Test
    void queriesFollowEachOtherButNotAWatch() throws Exception {
        for (int run = 0; run < 2; run++) {
            assertThat(run("query", ITEMS, "--out", out).lines()).isEmpty();
        }
        assertThat(lines("out")).hasSize(2).containsOnly("{\"owner\":\"ada\",\"price\":5}");
        assertThat(failure(start(), 2)).contains("results of an earlier run");

        out = newOutput("out");
        firstRun();
        assertThat(run("query", ITEMS, "--out", out).failure(2)).contains("results of a watch");
    }

    @Test
    void aRenamedQueryDoesNotAddItsAnswerToTheOldOne() throws Exception {
        String savepoint = firstRun();
        String renamed =
                Files.writeString(folder.resolve("renamed.cypher"), ITEMS).toString();

        assertThat(failure(writing("-f=" + renamed, out, "--resume", savepoint), 2))
                .contains("whole answer of the new query renamed");
    }

    @Test
    void anOrphanOfTheFirstReleaseHidesNothing() throws Exception {
        var crashed = broker.producer(Map.of(
                "transactional.id",
                "flink-cypher-" + topic("out") + "-query-out-0-7",
                "transaction.timeout.ms",
                900_000));
        crashed.initTransactions();
        crashed.beginTransaction();
        crashed.send(new ProducerRecord<>(topic("out"), "never committed")).get();
        crashed.close(Duration.ZERO);

        firstRun();
    }
}
