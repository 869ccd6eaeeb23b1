package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code flink run} tells standard error while it stays attached to a job on a cluster. */
class AttachedClientIT {
    @TempDir
    Path path;

    @Test
    void itCountsLateChangesAndSaysThatASignalTakesNoSavepoint() throws Exception {
        Folder folder = new Folder(path)
                .with("in/1.csv", "id,t\n1,1700000005000\n")
                .with("graph.yaml", "nodes: [{label: A, source: {path: in, follow: true}, key: id, time: t}]");
        try (FlinkCluster cluster = new FlinkCluster(path, "")) {
            cluster.startTaskManager();
            cluster.awaitTaskManagers();
            try (ChildJvm client = watch(cluster)) {
                client.awaitWhileAlive().until(() -> client.output().contains(":1}}"));
                folder.with("in/2.csv", "id,t\n2,1700000001000\n");
                client.awaitWhileAlive().until(() -> client.errors().contains("1 late change so far"));
                client.awaitWhileAlive().until(() -> client.errors().contains("[DIVISION_BY_ZERO]"));
                folder.with("in/3.csv", "id,t\n3,1700000001000\n");
                client.awaitWhileAlive().until(() -> client.output().contains(":3}}"));

                String job = cluster.get("/jobs").at("/jobs/0/id").asText();
                cluster.flink(
                        Map.of(),
                        List.of(List.of(
                                "stop", "-p", path.resolve("saved").toUri().toString(), job)));
                assertThat(client.exitStatus()).as(client.errors()).isZero();
                assertThat(client.errors()).contains("2 late changes in this run", "has recovered");
            }
            try (ChildJvm client = watch(cluster)) {
                client.awaitWhileAlive().until(() -> client.output().contains(":3}}"));
                client.terminate();
                assertThat(client.exitStatus()).isNotZero();
                assertThat(client.errors()).contains("No savepoint was taken", "flink stop ");
            }
        }
    }

    private ChildJvm watch(FlinkCluster cluster) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "run", Path.of("target/flink-cypher-job.jar").toAbsolutePath().toString()));
        arguments.addAll(List.of(
                "watch --graph graph.yaml --format jsonl --checkpoints state --checkpoint-every 200ms".split(" ")));
        arguments.add("MATCH (a:A) RETURN count(*) + 0 / (count(*) - 2) AS n");
        return cluster.client(Map.of(), arguments);
    }
}
