package org.flinkcypher.jobs.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.util.FlinkRuntimeException;
import org.flinkcypher.cluster.Causes;
import org.flinkcypher.jobs.terminal.Console;
import org.junit.jupiter.api.Test;
import org.rocksdb.RocksDBException;

/** What the hosts say of a full disk, a full heap and late changes. */
class AdviceTest {
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Console console =
            new Console(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, false);

    @Test
    void aFullDiskIsNamedByItsPathOrItsFreeSpace() {
        Exception noSpace = new RuntimeException(new IOException("No space left on device"));
        assertThat(explain(noSpace, "/out").orElseThrow())
                .contains("The disk is full that holds the output in /out", "--out")
                .doesNotContain("checkpoints");
        assertThat(explain(noSpace, "/scratch").orElseThrow()).contains("temporary files", "java.io.tmpdir");
        assertThat(explain(noSpace, "/none").orElseThrow()).contains("A disk is full", "/out", "/state");
        assertThat(explain(
                                new RocksDBException(
                                        "While appending to file: /scratch/db/7.sst: No space left on device"),
                                "/none")
                        .orElseThrow())
                .contains("holds RocksDB's files in /scratch/db", "localdir");
        assertThat(explain(new IOException("Permission denied"), "/out")).isEmpty();
    }

    @Test
    void aCheckpointThatFailsWithoutACauseIsJudgedByItsDisk() {
        Exception lost = new FlinkRuntimeException(
                "Exceeded checkpoint tolerable failure threshold. The latest checkpoint failed due to "
                        + CheckpointFailureReason.CHECKPOINT_ASYNC_EXCEPTION.message());
        assertThat(explain(lost, "/state").orElseThrow())
                .contains("The disk is full that holds checkpoints in /state", "--checkpoints");
        assertThat(explain(lost, "/out").orElseThrow()).contains("could not write checkpoints in /state");
    }

    @Test
    void rocksDbIsAdvisedOnlyToAJobThatLacksIt() {
        Configuration rocksDb = new Configuration().set(StateBackendOptions.STATE_BACKEND, "rocksdb");
        assertThat(new ClusterHost(console, rocksDb).outOfMemory("Java heap space"))
                .contains("taskmanager.memory")
                .doesNotContain("rocksdb", "FLINK_CYPHER_OPTS");
        assertThat(new ClusterHost(console, new Configuration()).outOfMemory("Java heap space"))
                .contains("--state rocksdb");
        assertThat(JobHost.moreHeap()).contains("-Xmx").doesNotContain("rocksdb");
    }

    @Test
    void lateChangesAreToldOnceAMinute() {
        Notices notices = new Notices(console);
        for (int second = 0; second < 150; second++) {
            notices.lateSoFar(Math.min(second, 100), Duration.ofSeconds(second).toNanos());
        }
        assertThat(err.toString(UTF_8).lines())
                .map(line -> line.replaceFirst(" late.*", ""))
                .containsExactly("warning: 1", "warning: 61", "warning: 100");
    }

    private static Optional<String> explain(Exception failure, String full) {
        Disks disks = new Disks(path -> path.getPath().equals(full) ? 4096 : 1L << 40);
        disks.add(Disks.Use.CHECKPOINTS, "file:/state");
        disks.add(Disks.Use.ROCKSDB, "/scratch/db");
        disks.add(Disks.Use.TEMPORARY, "/scratch");
        disks.add(Disks.Use.OUTPUT, "/out");
        return disks.explain(Causes.of(failure));
    }
}
