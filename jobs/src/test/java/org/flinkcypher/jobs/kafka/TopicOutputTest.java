package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.flinkcypher.jobs.kafka.Changelog.Line;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
        assertThat(broker.committed(topic("out")).stream().sorted(Comparator.comparing(ConsumerRecord::key)))
                .map(record -> (record.key() + " " + record.value()).replace("\"", ""))
                .containsExactly(
                        "{owner:ada} {owner:ada,price:5}",
                        "{owner:ada} {owner:ada,price:6}",
                        "{owner:ada} null",
                        "{owner:ada} {owner:ada,price:10}",
                        "{owner:noor} {owner:noor,price:7}",
                        "{owner:noor} {owner:noor,price:8}");
    }

    /** In the last case a snapshot has more changes than stay on the heap. */
    @ParameterizedTest
    @CsvSource({"true, false, 30", "false, false, 30", "true, true, 30", "false, true, 30", "true, false, 6000"})
    void keysKeepTheirOrderAtTheSchedulersParallelism(boolean chains, boolean reconciles, int owners) throws Exception {
        Random random = new Random(1);
        StringBuilder items = new StringBuilder("at,op,id,owner,price\n");
        Map<String, List<String>> upserts = new HashMap<>();
        List<Line> alerts = new ArrayList<>();
        for (int id = 0; id < owners; id++) {
            String owner = "owner" + id;
            List<String> values = new ArrayList<>();
            boolean present = false;
            for (int time = 1000; time <= 6000; time += 1000) {
                boolean leaves = present && random.nextInt(3) == 0;
                items.append("%d,%s,%d,%s,%d\n".formatted(time, leaves ? "delete" : "update", id, owner, time));
                values.add(leaves ? "null" : "{\"owner\":\"%s\",\"price\":%d}".formatted(owner, time));
                if (!present) {
                    alerts.add(new Line(time, 1, owner + " " + time));
                }
                present = !leaves;
            }
            upserts.put("{\"owner\":\"" + owner + "\"}", values);
        }
        Files.writeString(folder.resolve("items.csv"), items);
        create("out", 2, Map.of());
        String overrides =
                Map.of("Upserts:query", 2, "Alerts:query", 2, "reconcile:query", 3, "print", 2).entrySet().stream()
                        .map(uid -> new JobVertexID(StreamGraphHasherV2.generateUserSpecifiedHash(uid.getKey())) + ":"
                                + uid.getValue())
                        .collect(Collectors.joining(",", "-Dpipeline.jobvertex-parallelism-overrides=", ""));
        List<String> flink = List.of("-p3", overrides, "-Dpipeline.operator-chaining.enabled=" + chains);

        List<String> toTopic = new ArrayList<>(List.of("--key", "owner", "--out", address("out")));
        toTopic.addAll(flink);
        if (reconciles) {
            toTopic.add("--reconcile");
        }
        assertThat(run("watch", ITEMS, toTopic.toArray(String[]::new)).lines()).isEmpty();
        assertThat(broker.committed(topic("out")).stream()
                        .collect(Collectors.groupingBy(
                                ConsumerRecord::key,
                                Collectors.mapping(record -> String.valueOf(record.value()), Collectors.toList()))))
                .isEqualTo(upserts);

        List<String> printed = run(
                        "watch",
                        ITEMS,
                        Stream.concat(Stream.of("--alert", "owner"), flink.stream())
                                .toArray(String[]::new))
                .lines();
        assertThat(printed)
                .map(line -> Changelog.parse(line).get("time").asLong())
                .isSorted();
        alerts.sort(Comparator.comparingLong(Line::time).thenComparing(Line::row));
        assertThat(Changelog.of(printed).lines()).isEqualTo(alerts);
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
