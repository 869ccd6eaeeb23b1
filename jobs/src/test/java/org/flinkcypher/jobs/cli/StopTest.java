package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.jobs.host.ResumePoint;
import org.flinkcypher.jobs.kafka.Watch;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a running job says when it is stopped, and how it goes on. */
@Timeout(300)
class StopTest {
    @TempDir
    Path path;

    private Folder folder;

    @BeforeEach
    void defineTheGraph() {
        folder = new Folder(path)
                .with("first.csv", "id,t\n1,1700000000000\n")
                .with("in/1.csv", "id,t\n2,1700000005000\n")
                .with(
                        "graph.yaml",
                        "nodes: [{label: A, source: [first.csv, {path: in, follow: true}], key: id, time: t}]");
    }

    @Test
    void aStopGivesASavepointWhileAFiniteSourceCloses() throws Exception {
        for (int attempt = 0; attempt < 4; attempt++) {
            stopAfterTheFirstCheckpoint(path.resolve("state" + attempt), 2L * attempt, "-Dnothing=");
        }
    }

    /** A source that had finished is deployed again, reads nothing, and closes once more. */
    @Test
    void soDoesAStopAfterAResume() throws Exception {
        Path first = path.resolve("first");
        stopAfterTheFirstCheckpoint(first, 0, "-Dnothing=");
        for (int attempt = 0; attempt < 4; attempt++) {
            stopAfterTheFirstCheckpoint(path.resolve("state" + attempt), 2L * attempt, "--resume=" + first);
        }
    }

    /** The finite source closes as that checkpoint completes, so the signal is sent just then. */
    private void stopAfterTheFirstCheckpoint(Path state, long millis, String option) throws Exception {
        try (Watch watch = watch("--checkpoints=" + state, "--checkpoint-every=200ms", "-p2", option)) {
            while (!hasCheckpoint(state)) {
                assertThat(watch.errors()).doesNotContain("error");
                Thread.sleep(1);
            }
            Thread.sleep(millis);
            watch.stop();
            assertThat(watch.errors()).contains("Stopped with a savepoint");
        }
    }

    @Test
    void aStopWhileTheGraphIsOpenedIsNotTakenForBadData() {
        Thread.currentThread().interrupt();
        assertThat(Invocation.of("watch", "--graph", folder.file("graph.yaml"), "RETURN 1")
                        .failure(130))
                .isEqualTo("Stopped before the end.\n");
    }

    @Test
    void lateChangesAreToldAtOnceAndInAll() throws Exception {
        try (Watch watch = watch("--checkpoints=" + path.resolve("state"))) {
            watch.awaitRows("2");
            folder.with("in/2.csv", "id,t\n3,1700000001000\n");
            watch.await().until(() -> watch.errors().contains("1 late change so far"));
            folder.with("in/3.csv", "id,t\n4,1700000001000\n5,1700000001000\n");
            watch.awaitRows("5");
            watch.stop();
            assertThat(watch.errors()).contains("3 late changes in this run");
        }
    }

    @Test
    void aStopThatGivesNoSavepointSaysWhy() throws Exception {
        try (Watch watch = watch(
                "--checkpoints=" + path.resolve("state"),
                "-Dexecution.checkpointing.savepoint-dir="
                        + path.resolve("first.csv/below").toUri())) {
            watch.awaitRows("2");
            watch.interrupt();
            assertThat(watch.exitStatus()).as(watch.errors()).isEqualTo(1);
            assertThat(watch.errors()).contains("No savepoint could be taken", "first.csv/below");
        }
    }

    @Test
    void aCheckpointNamesItsBackendAndASavepointChangesIt() throws Exception {
        Path state = path.resolve("state");
        List<String> backends = List.of("heap", "rocksdb");
        for (int run = 0; run < 2; run++) {
            String backend = backends.get(run);
            Path kept = path.resolve(backend);
            try (Watch watch = watch(
                    "--checkpoints=" + kept,
                    "--checkpoint-every=200ms",
                    "--state=" + backend,
                    "-Dexecution.checkpointing.savepoint-dir=" + state.toUri(),
                    run == 0 ? "-Dnothing=" : "--resume=" + state)) {
                folder.with("in/" + backend + ".csv", "id,t\n" + (run + 3) + ",1700000005000\n");
                int count = run + 3;
                watch.await().until(() -> watch.output().contains(":" + count + "}") && hasCheckpoint(kept));
                if (run == 0) {
                    watch.stop();
                } else {
                    folder.with("in/bad.csv", "id,t\n9,never\n");
                    assertThat(watch.exitStatus()).isEqualTo(1);
                }
            }
        }
        Files.delete(path.resolve("in/bad.csv"));
        String[] resume = {
            "--checkpoints=" + path.resolve("next"), "--resume=" + path.resolve("rocksdb"), "--state=heap"
        };
        try (Watch watch = watch(resume)) {
            assertThat(watch.exitStatus()).isEqualTo(2);
            assertThat(watch.errors()).contains("was written with --state rocksdb", "with a savepoint");
        }
        folder.with("in/last.csv", "id,t\n9,1700000005000\n");
        try (Watch watch = watch(resume[0], resume[1])) {
            watch.await().until(() -> watch.output().contains(":5}"));
        }
    }

    private static boolean hasCheckpoint(Path state) throws IOException {
        return ResumePoint.latestIn(state.toString()).isPresent();
    }

    private Watch watch(String... options) {
        List<String> arguments = new ArrayList<>(List.of(
                "watch",
                "MATCH (a:A) RETURN count(*)",
                "--format=jsonl",
                "--every=100ms",
                "--graph=" + folder.file("graph.yaml")));
        arguments.addAll(List.of(options));
        return new Watch(arguments);
    }
}
