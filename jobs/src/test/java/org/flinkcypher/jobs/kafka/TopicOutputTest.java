package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.flinkcypher.jobs.kafka.Changelog.Line;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TopicOutputTest extends KafkaScene {
    private static final String ITEMS = "MATCH (i:Item) RETURN i.owner AS owner, i.price AS price";

    @BeforeEach
    void defineItems() throws Exception {
        Files.writeString(folder.resolve("items.csv"), """
                at,op,id,owner,price
                1000,insert,1,ada,5
                1000,insert,2,noor,7
                2000,update,2,noor,8
                3000,insert,3,ada,6
                4000,delete,1,,
                5000,delete,3,,
                6000,insert,4,ada,10
                6000,insert,5,ada,9
                """);
        define("nodes: [{label: Item, source: items.csv, key: id, time: at, op: op}]", 0);
    }

    @Test
    void changesAreTheLinesOfJsonlWithMarksInEveryPartition() throws Exception {
        create("out", 2, Map.of());
        assertThat(run("watch", ITEMS, "--marks", "--out", address("out")).lines())
                .isEmpty();
        assertThat(Changelog.of(committedValues("out")).lines())
                .isEqualTo(Changelog.of(run("watch", ITEMS).lines()).lines());
        Map<Integer, List<String>> partitions = broker.committed(topic("out")).stream()
                .collect(Collectors.groupingBy(
                        ConsumerRecord::partition, Collectors.mapping(ConsumerRecord::value, Collectors.toList())));
        assertThat(partitions.values()).hasSize(2).allSatisfy(lines -> {
            assertThat(lines).last().isEqualTo("{\"time\":6000,\"complete\":true}");
            assertThat(lines)
                    .map(line -> Changelog.parse(line).get("time").asLong())
                    .isSorted();
        });
    }

    @Test
    void aKeyHasOneRowOrATombstone() throws Exception {
        create("out", 1, Map.of("cleanup.policy", "compact"));
        assertThat(run("watch", ITEMS, "--key", "owner", "--out", address("out"))
                        .lines())
                .isEmpty();
        assertThat(broker.committed(topic("out")))
                .map(record -> (record.key() + " " + record.value()).replace("\"", ""))
                .containsExactly(
                        "{owner:ada} {owner:ada,price:5}",
                        "{owner:noor} {owner:noor,price:7}",
                        "{owner:noor} {owner:noor,price:8}",
                        "{owner:ada} {owner:ada,price:6}",
                        "{owner:ada} null",
                        "{owner:ada} {owner:ada,price:10}");
    }

    @Test
    void anAlertReportsAKeyEachTimeItEnters() {
        assertThat(Changelog.of(run("watch", ITEMS, "--alert", "owner").lines()).lines())
                .containsExactly(new Line(1000, 1, "ada 5"), new Line(1000, 1, "noor 7"), new Line(6000, 1, "ada 9"));
    }

    @Test
    void aResumedJobRemembersItsAlertsAndRefusesAnotherKey() throws Exception {
        define("nodes: [{label: Item, source: {topic: items, servers: localhost:9092}, key: id}]", 1);
        String state = folder.resolve("state").toString();
        send("items", "{'id':1,'owner':'ada','price':5}");
        try (Watch watch = watch(ITEMS, "--alert", "owner")) {
            watch.awaitRows("ada 5");
            watch.stop();
        }
        try (Watch watch = watch(ITEMS, "--alert", "price", "--resume", state)) {
            assertThat(watch.exitStatus()).isEqualTo(1);
            assertThat(watch.errors()).contains("cannot be added or changed when a job resumes");
        }
        send("items", "{'id':2,'owner':'ada','price':6}");
        send("items", "{'id':3,'owner':'noor','price':7}");
        try (Watch watch = watch(ITEMS, "--alert", "owner", "--resume", state)) {
            watch.awaitRows("noor 7");
        }
    }

    @Test
    void aResumedJobKnowsWhichRowStepsIn() throws Exception {
        define("nodes: [{label: Item, source: {topic: items, servers: localhost:9092}, key: id}]", 1);
        create("out", 1, Map.of());
        List<String> options =
                new ArrayList<>(List.of("--key", "owner", "--out", address("out"), "--checkpoint-every", "300ms"));
        send("items", 0, 1000L, null, "{'id':1,'owner':'ada','price':5}");
        send("items", 0, 1000L, null, "{'id':2,'owner':'ada','price':6}");
        try (Watch watch = watch(ITEMS, options.toArray(String[]::new))) {
            watch.await().until(() -> !committedValues("out").isEmpty());
            watch.stop();
        }
        send("items", 0, null, "1", null);
        options.addAll(List.of("--resume", folder.resolve("state").toString(), "-p", "3"));
        try (Watch watch = watch(ITEMS, options.toArray(String[]::new))) {
            watch.await().until(() -> committedValues("out").size() > 1);
        }
        assertThat(committedValues("out"))
                .map(line -> Changelog.values(Changelog.parse(line)))
                .containsExactly("ada 5", "ada 6");
    }

    @Test
    void aQueryWritesItsRowsInOrderToItsOwnTopic() throws Exception {
        create("query", 2, Map.of());
        String address = address("query").replace("query", "{query}");
        assertThat(run("query", ITEMS + " ORDER BY price DESC", "--out", address)
                        .lines())
                .isEmpty();
        assertThat(committedValues("query"))
                .map(line -> Changelog.values(Changelog.parse(line)))
                .containsExactly("ada 10", "ada 9", "noor 8");
    }

    @Test
    void aReplayIsWrittenOnce() throws Exception {
        create("out", 2, Map.of());
        assertThat(run("watch", ITEMS, "--out", address("out")).lines()).isEmpty();
        List<String> once = committedValues("out");

        assertThat(run("watch", ITEMS, "--out", address("out")).failure(2)).contains("results of an earlier run");
        assertThat(run("watch", ITEMS, "--out", address("out"), "--reconcile").lines())
                .isEmpty();
        assertThat(committedValues("out")).isNotEmpty().containsExactlyInAnyOrderElementsOf(once);
    }

    @Test
    void wrongOptionsAreRefused() {
        assertThat(run("watch", ITEMS, "--reconcile").failure(2)).contains("need --out");
        assertThat(run("watch", ITEMS, "--alert", "buyer").failure(2)).contains("'buyer'", "returns owner, price");
        assertThat(run("watch", ITEMS, "--key", "owner").failure(2)).contains("--key needs --out kafka://");
        assertThat(run("watch", ITEMS, "--out", "kafka://me:secret@host/t").failure(2))
                .contains("kafka://HOST:PORT/TOPIC")
                .doesNotContain("secret");
    }
}
