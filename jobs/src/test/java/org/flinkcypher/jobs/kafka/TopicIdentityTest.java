package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** A savepoint goes on in its own topic, at any address, and in no other. */
class TopicIdentityTest extends KafkaScene {
    private static final String GRAPH = "nodes: [{label: A, key: id, source: {%s, servers: 'localhost:9092'}}]";
    private static final String QUERY = "MATCH (a:A) RETURN a.id";

    @Test
    void anotherTopicIsRefusedAndAnotherAddressIsNot() throws Exception {
        define(GRAPH.formatted("topic: production"), 1);
        send("production", "{\"id\":1}");
        try (Watch first = watch(QUERY)) {
            first.awaitRows("1");
            first.stop();
        }

        define(GRAPH.formatted("topic: trial"), 1);
        send("trial", "{\"id\":7}");
        send("trial", "{\"id\":8}");
        assertThat(refusal()).contains("holds the rows of A from [topic " + topic("production"), "afresh");

        // Another cluster's topic of the same name looks like this to the job.
        define(GRAPH.formatted("topic: trial, name: 'topic %s'".formatted(topic("production"))), 1);
        assertThat(refusal()).contains("is not the one that this job has been reading");

        define(GRAPH.formatted("topic: production"), 1);
        Files.writeString(
                graph(),
                Files.readString(graph()).replace(broker.servers(), broker.servers() + "," + broker.servers()));
        send("production", "{\"id\":2}");
        try (Watch moved = resume()) {
            moved.awaitRows("2");
        }
    }

    private Watch resume() {
        return watch(QUERY, "--resume", folder.resolve("state").toString());
    }

    private String refusal() throws Exception {
        try (Watch refused = resume()) {
            assertThat(refused.exitStatus()).isIn(1, 2);
            assertThat(refused.output()).isEmpty();
            return refused.errors();
        }
    }
}
