package org.flinkcypher.jobs.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.flinkcypher.jobs.cli.Invocation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A graph definition over topics of one test's own, and commands that run on it. */
@ExtendWith(Broker.Shared.class)
abstract class KafkaScene {
    private final Map<String, String> topics = new HashMap<>();

    @TempDir
    Path folder;

    Broker broker;

    @BeforeEach
    void useBroker(Broker shared) {
        broker = shared;
    }

    /** The definition in the docs that begins with this name. */
    static String documented(String name) throws IOException {
        Matcher block = Pattern.compile("(?s)```yaml\n# " + name + "\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/kafka.md")));
        if (!block.find()) {
            throw new AssertionError("The docs have no " + name);
        }
        return block.group(1);
    }

    String create(String name, int partitions, Map<String, String> settings) throws Exception {
        topics.put(name, broker.newTopic(name, partitions, settings));
        return topic(name);
    }

    String topic(String name) {
        return topics.get(name);
    }

    String address(String name) {
        return "kafka://" + broker.servers() + "/" + topic(name);
    }

    Path graph() {
        return folder.resolve("graph.yaml");
    }

    /** Writes the definition, and creates each topic of it that is not there yet. */
    void define(String yaml, int partitions) throws Exception {
        Matcher named = Pattern.compile("topic: (\\w+)").matcher(yaml.replace("localhost:9092", broker.servers()));
        StringBuilder text = new StringBuilder();
        while (named.find()) {
            if (!topics.containsKey(named.group(1))) {
                create(named.group(1), partitions, Map.of());
            }
            named.appendReplacement(text, "topic: " + topic(named.group(1)));
        }
        Files.writeString(graph(), named.appendTail(text));
    }

    void send(String topic, String value) throws Exception {
        send(topic, 0, null, null, value);
    }

    void send(String topic, int partition, Long time, String key, String value) throws Exception {
        broker.send(topic(topic), partition, time, key, value);
    }

    List<String> committedValues(String topic) {
        return broker.committed(topic(topic)).stream()
                .map(ConsumerRecord::value)
                .toList();
    }

    void startFromSnapshotAsOf(long time) throws Exception {
        Invocation.of("snapshot", "--graph", graph(), "--as-of", time, "--out", folder.resolve("start"))
                .lines();
        Files.writeString(graph(), "start: start\n" + Files.readString(graph()));
    }

    Watch watch(String query, String... options) {
        return new Watch(command(
                "watch",
                query,
                options,
                "--checkpoints",
                folder.resolve("state").toString()));
    }

    Invocation run(String verb, String query, String... options) {
        return Invocation.of(command(verb, query, options).toArray());
    }

    List<String> query(String query, String... options) {
        return run("query", query, options).lines().stream()
                .map(line -> Changelog.values(Changelog.parse(line)))
                .toList();
    }

    private List<String> command(String verb, String query, String[] options, String... more) {
        List<String> command =
                new ArrayList<>(List.of(verb, query, "--graph", graph().toString(), "--format", "jsonl"));
        command.addAll(List.of(options));
        command.addAll(List.of(more));
        return command;
    }
}
