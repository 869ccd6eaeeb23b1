package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

class FolderHistoryTest extends OutputHistoryContract {
    @Override
    String newOutput(String name) throws IOException {
        return Files.createDirectories(folder.resolve(name + "/query"))
                .getParent()
                .toString();
    }

    @Override
    List<String> lines(String name) throws IOException {
        return TopicFailuresTest.committedLines(folder.resolve(name + "/query"));
    }

    @Override
    String fillAsRelease() throws IOException {
        FileUtils.copyDirectory(
                folder.resolve("release/out").toFile(), folder.resolve("out").toFile());
        return "savepoint-folder";
    }

    @Override
    void addAsRelease(String line) throws IOException {
        Files.writeString(folder.resolve("out/query/part-0000000999-00000-0123abcd.jsonl"), line + "\n");
    }

    private List<Path> parts() {
        return List.of(folder.resolve("out/query").toFile().listFiles()).stream()
                .filter(file -> file.getName().startsWith("part-"))
                .map(file -> file.toPath())
                .sorted()
                .toList();
    }

    @Test
    void filesOfACheckpointThatWasNeverCommittedAppearOnResumeEvenInAMovedFolder() throws Exception {
        Path record = folder.resolve("out/query/.history");
        try (Watch watch = start()) {
            awaitChanges(watch, "1000 1 ada 5");
            Files.move(record, folder.resolve("record"));
            arrive("2000,insert,2,noor,7");
            assertThat(failure(watch, 1)).contains("taken over");
        }
        Files.move(folder.resolve("record"), record);
        assertThat(changes(lines("out"))).containsExactly("1000 1 ada 5");
        String moved = Files.move(Path.of(out), folder.resolve("moved")).toString();

        try (Watch watch = writing(ITEMS, moved, "--resume", state(), "-p", "3")) {
            watch.await()
                    .untilAsserted(
                            () -> assertThat(changes(lines("moved"))).containsExactly("1000 1 ada 5", "2000 1 noor 7"));
        }
    }

    @Test
    void aFolderThatHasLostFilesIsNotResumedAndAnEmptiedOneStartsAfresh() throws Exception {
        String savepoint;
        try (Watch watch = start()) {
            awaitChanges(watch, "1000 1 ada 5");
            arrive("2000,insert,2,noor,7");
            awaitChanges(watch, "1000 1 ada 5", "2000 1 noor 7");
            savepoint = stop(watch);
        }
        assertThat(parts()).hasSize(2);
        for (Path part : parts()) {
            Files.delete(part);
            assertThat(failure(start("--resume", savepoint), 2)).contains("lacks results");
        }

        try (Watch watch = start()) {
            awaitChanges(watch, "1000 1 ada 5", "2000 1 noor 7");
        }
    }

    @Test
    void aSavepointOfTheFirstReleaseIsRefusedOverAnotherFolderOfTheSameName() throws Exception {
        String[] resume = asRelease();
        Files.writeString(folder.resolve("incoming/1.csv"), "at,op,id,owner,price\n1000,insert,8,kim,1\n");

        assertThat(failure(start(resume), 2)).contains("does not hold the files that it read there");
    }

    @Test
    void aQueryReplacesTheFilesOfAWatchAndEndsIt() throws Exception {
        try (Watch watch = start()) {
            awaitChanges(watch, "1000 1 ada 5");
            assertThat(run("query", ITEMS, "--out", out).lines()).isEmpty();
            arrive("2000,insert,2,noor,7");
            assertThat(failure(watch, 1)).contains("taken over");
        }

        assertThat(failure(start("--resume", state()), 2)).contains("written twice");
        assertThat(lines("out")).containsExactly("{\"owner\":\"ada\",\"price\":5}");
    }

    @Test
    void alertsOfTheFirstReleaseGoOnInParallel() throws Exception {
        asRelease();
        String savepoint = folder.resolve("release/savepoint-alerts").toString();
        arrive("9000,insert,3,ada,1.00", "9000,insert,4,noor,2.00", "9000,insert,5,sam,3.50");
        try (Watch watch = watch(
                ITEMS,
                "--alert",
                "owner",
                "--every",
                "100ms",
                "-p",
                "3",
                "-D",
                "pipeline.max-parallelism=4",
                "--dead-letters",
                newOutput("letters"),
                "--resume",
                savepoint)) {
            watch.awaitRows("sam 3.5");
        }
    }
}
