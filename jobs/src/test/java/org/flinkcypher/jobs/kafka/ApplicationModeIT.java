package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The job jar as a managed service runs it: inside a JobManager with high availability, and not allowed to set anything. */
class ApplicationModeIT {
    private static final List<String> WATCH = List.of(
            "watch", "--graph", "graph.yaml", "--format", "jsonl", "--out", "out", "MATCH (a:A) RETURN a.id AS id");

    @TempDir
    Path path;

    private Folder folder;
    private int zooKeeperPort;
    private ChildJvm zooKeeper;

    @BeforeEach
    void startZooKeeper() throws Exception {
        zooKeeperPort = ChildJvm.freePort();
        folder = new Folder(path)
                .with("in/1.csv", "id\n1\n")
                .with("graph.yaml", "nodes: [{label: A, source: {path: in, follow: true}, key: id}]")
                .with(
                        "zoo.cfg",
                        "dataDir=zoo\ntickTime=1000\nclientPortAddress=127.0.0.1\nclientPort=" + zooKeeperPort);
        zooKeeper = new ChildJvm(
                path,
                ChildJvm.TEST_CLASSPATH,
                List.of("-Xmx128m", "-Dzookeeper.admin.enableServer=false"),
                Map.of(),
                "org.apache.flink.shaded.zookeeper3.org.apache.zookeeper.server.ZooKeeperServerMain",
                List.of("zoo.cfg"));
    }

    @AfterEach
    void stopZooKeeper() {
        zooKeeper.close();
    }

    @ParameterizedTest
    @MethodSource("org.flinkcypher.jobs.kafka.Flink#underTest")
    void aNewJobManagerGoesOnEvenWhereAFreshStartWouldBeRefused(Flink flink) throws Exception {
        try (FlinkCluster cluster =
                new FlinkCluster(flink, path, settings() + "execution.checkpointing.interval: 500 ms\n", WATCH)) {
            cluster.startTaskManager();
            awaitIds(cluster, "1");
            cluster.replaceJobManager();
            folder.with("in/2.csv", "id\n2\n");
            awaitIds(cluster, "1", "2");
            Files.delete(path.resolve("graph.yaml"));
            cluster.replaceJobManager();
            folder.with("in/3.csv", "id\n3\n");
            awaitIds(cluster, "1", "2", "3");
        }
    }

    @Test
    void aMissingSettingIsNamed() throws Exception {
        try (FlinkCluster cluster = new FlinkCluster(Flink.NEWEST, path, settings(), WATCH)) {
            cluster.jobManager().exitStatus();
            assertThat(cluster.logs())
                    .contains("this job needs these settings in it:\n  execution.checkpointing.interval: 10 s\n");
        }
    }

    private String settings() {
        return """
                execution.program-config.enabled: false
                execution.checkpointing.dir: %s
                high-availability.type: zookeeper
                high-availability.storageDir: %s
                high-availability.zookeeper.quorum: 127.0.0.1:%d
                high-availability.zookeeper.client.session-timeout: 4s
                """.formatted(
                        path.resolve("checkpoints").toUri(), path.resolve("ha").toUri(), zooKeeperPort);
    }

    private void awaitIds(FlinkCluster cluster, String... ids) {
        cluster.jobManager()
                .awaitWhileAlive()
                .ignoreExceptions()
                .untilAsserted(
                        () -> assertThat(Changelog.of(TopicFailuresTest.committedLines(path.resolve("out/query")))
                                        .lines())
                                .map(line -> line.row())
                                .containsExactly(ids));
    }
}
