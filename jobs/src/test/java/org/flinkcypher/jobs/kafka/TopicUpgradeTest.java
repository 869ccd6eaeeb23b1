package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Goes on from a savepoint of release 0.1.0, which had read these records:
 *
 * <pre>
 * orders, partition 0: order 1 "old", due 9000, committed at 1000; order 3 "waiting", due in 2100, committed at 3000
 * orders, partition 1: order 2 "kept", due and committed at 2000
 * notes:               note 4 "old", at 8000
 * </pre>
 */
class TopicUpgradeTest extends KafkaScene {
    private static final Path FIXTURE = Path.of("src/test/resources/org/flinkcypher/jobs/kafka/topics-1");
    private static final Map<String, String> SAVED_TOPIC_IDS =
            Map.of("orders", "fwfpywZKTLGb7MyaGTGc3A", "notes", "yHdtZAcwSd6CCLZ82AbUOg");

    @Test
    void itReadsOnFromItsOffsetsAndTheLogOutranksTheStoredTimes() throws Exception {
        create("notes", 1, Map.of());
        define(Files.readString(FIXTURE.resolve("graph.yaml")), 2);
        for (int partition : new int[] {0, 0, 1}) {
            send("orders", partition, 1000L, null, "read before");
        }
        send("notes", "read before");
        send(
                "orders",
                0,
                4000L,
                null,
                "{'op':'u','after':{'id':1,'v':'new','due':1},'source':{'ts_ms':4000,'lsn':4000}}");
        send("notes", 0, 4000L, null, "{'id':4,'v':'new','at':7000}");
        try (Watch watch =
                watch("MATCH (n) RETURN n.id, n.v", "--resume", savepoint().toString())) {
            watch.await()
                    .untilAsserted(() -> assertThat(watch.changes().lines())
                            .extracting(line -> line.diff() + " " + line.row())
                            .containsExactlyInAnyOrder("-1 1 old", "1 1 new", "1 3 waiting", "-1 4 old", "1 4 new"));
        }
    }

    /** A broker gives each topic an id of its own, which the savepoint must name. */
    private Path savepoint() throws Exception {
        String metadata = Files.readString(FIXTURE.resolve("savepoint/_metadata"), StandardCharsets.ISO_8859_1);
        for (Map.Entry<String, String> saved : SAVED_TOPIC_IDS.entrySet()) {
            metadata = metadata.replace(
                    saved.getValue(),
                    Cluster.describe(broker.admin(), topic(saved.getKey()))
                            .topicId()
                            .toString());
        }
        Path savepoint = Files.createDirectory(folder.resolve("savepoint"));
        Files.writeString(savepoint.resolve("_metadata"), metadata, StandardCharsets.ISO_8859_1);
        return savepoint;
    }
}
