package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What holds for a folder and a topic alike: an output has one history and one writer. */
abstract class OutputHistoryContract extends OutputScene {
    /**
     * Written by release 0.1.0: for each kind of output, {@code watch} ran {@link #ITEMS} over {@code graph.yaml} with
     * {@code --dead-letters} of the same kind, and was stopped with Ctrl-C once it had written two rows. A third run
     * printed {@code --alert owner}.
     */
    private static final Path RELEASE = Path.of("src/test/resources/org/flinkcypher/jobs/kafka/release-0.1.0");

    String out;

    /** Makes an empty output, and returns its {@code --out}. */
    abstract String newOutput(String name) throws Exception;

    abstract List<String> lines(String name) throws Exception;

    /** Puts the rows of release 0.1.0 into the output, and returns the name of the savepoint that follows them. */
    abstract String fillAsRelease() throws Exception;

    /** Adds a line as that release would have after its savepoint. */
    abstract void addAsRelease(String line) throws Exception;

    @BeforeEach
    void createOutput() throws Exception {
        out = newOutput("out");
    }

    Watch start(String... options) {
        return writing(ITEMS, out, options);
    }

    void awaitChanges(Watch watch, String... expected) {
        watch.await().untilAsserted(() -> assertThat(changes(lines("out"))).containsExactly(expected));
    }

    /** Returns the savepoint of a job that has written the first item. */
    String firstRun(String... options) throws Exception {
        try (Watch watch = start(options)) {
            awaitChanges(watch, "1000 1 ada 5");
            return stop(watch);
        }
    }

    @Test
    void onlyTheLatestCheckpointGoesOn() throws Exception {
        String old = firstRun("-p", "1");
        arrive("2000,insert,2,noor,7");
        String latest;
        try (Watch watch = start("--resume", old, "-p", "3")) {
            awaitChanges(watch, "1000 1 ada 5", "2000 1 noor 7");
            latest = stop(watch);
        }

        assertThat(failure(start("--resume", old), 2)).contains("written twice", "latest checkpoint", "--reconcile");
        assertThat(failure(start(), 2)).contains("results of an earlier run", "--resume", "--reconcile");
        assertThat(failure(start("--resume", latest, "--alert", "owner"), 2)).contains("cannot go on with");

        arrive("3000,delete,1,,");
        try (Watch watch = start("--resume", latest, "-p", "2")) {
            awaitChanges(watch, "1000 1 ada 5", "2000 1 noor 7", "3000 -1 ada 5");
        }
    }

    @Test
    void aResumeIntoAnotherOutputIsRefusedUnlessItAppends() throws Exception {
        String savepoint = firstRun();
        String other = newOutput("other");
        arrive("2000,insert,2,noor,7");

        assertThat(failure(writing(ITEMS, other, "--resume", savepoint), 2)).contains("lacks results", "--append");
        assertThat(lines("other")).isEmpty();

        try (Watch watch = writing(ITEMS, other, "--resume", savepoint, "--append")) {
            watch.await()
                    .untilAsserted(() -> assertThat(changes(lines("other"))).endsWith("2000 1 noor 7"));
        }
    }

    @Test
    void aJobThatPrintedItsRowsCannotResumeIntoAnOutput() throws Exception {
        try (Watch watch = watch(ITEMS, "--every", "100ms")) {
            watch.awaitRows("ada 5");
            watch.stop();
        }

        assertThat(failure(start("--resume", state()), 2)).contains("lacks results");
    }

    @Test
    void aJobThatResumesBesideARunningOneTakesOver() throws Exception {
        String savepoint = firstRun();
        try (Watch first = start("--resume", savepoint, "-D", "restart-strategy.type=exponential-delay")) {
            awaitCheckpointOfJobs(first, 1);
            assertThat(failure(start(), 2)).contains("results of an earlier run");
            try (Watch second = start("--resume", savepoint)) {
                awaitCheckpointOfJobs(second, 2);
                arrive("2000,insert,2,noor,7");

                assertThat(failure(first, 1)).contains("Another job has taken over");
                awaitChanges(second, "1000 1 ada 5", "2000 1 noor 7");
            }
        }
    }

    /** A job that stopped with a savepoint has left no checkpoint. */
    private void awaitCheckpointOfJobs(Watch watch, int jobs) {
        watch.await()
                .ignoreExceptions()
                .until(() -> FileUtils.listFiles(Path.of(state()).toFile(), null, true).stream()
                                .filter(file -> file.getPath().matches(".*/chk-\\d+/_metadata"))
                                .map(file -> file.getParentFile().getParent())
                                .distinct()
                                .count()
                        >= jobs);
    }

    @Test
    void aFreshStartWritesOnlyTheDifference() throws Exception {
        arrive("2000,insert,2,noor,7", "3000,insert,3,eve,1", "4000,delete,3,,");
        List<String> before = List.of("1000 1 ada 5", "2000 1 noor 7", "3000 1 eve 1", "4000 -1 eve 1");
        try (Watch watch = start("--marks")) {
            awaitChanges(watch, before.toArray(String[]::new));
        }
        arrive("1500,insert,4,sam,9");

        String edited = "MATCH (i:Item) WHERE i.price > 5 RETURN i.owner AS owner, i.price AS price";
        String savepoint;
        try (Watch watch = writing(edited, out, "--reconcile", "--marks", "-p", "3")) {
            watch.await().until(() -> Changelog.of(lines("out")).complete() >= 4100);
            savepoint = stop(watch);
        }
        assertThat(changes(lines("out")))
                .startsWith(before.toArray(String[]::new))
                .endsWith("4100 -1 ada 5", "4100 1 sam 9")
                .hasSize(6);

        arrive("5000,delete,2,,");
        try (Watch watch = writing(edited, out, "--resume", savepoint)) {
            watch.await()
                    .untilAsserted(
                            () -> assertThat(changes(lines("out"))).hasSize(7).endsWith("5000 -1 noor 7"));
        }
    }

    @Test
    void aFreshStartRepeatsNoAlert() throws Exception {
        arrive("2000,insert,2,noor,7", "3000,delete,2,,", "4000,insert,3,eve,1");
        try (Watch watch = start("--alert", "owner")) {
            awaitChanges(watch, "1000 1 ada 5", "2000 1 noor 7", "4000 1 eve 1");
        }
        arrive("500,insert,4,ada,2", "3500,insert,5,sam,9", "5000,insert,2,noor,8");

        try (Watch watch = start("--alert", "owner", "--reconcile")) {
            awaitChanges(watch, "1000 1 ada 5", "2000 1 noor 7", "4000 1 eve 1", "4100 1 sam 9", "5000 1 noor 8");
        }
    }

    String[] asRelease() throws Exception {
        FileUtils.deleteDirectory(folder.resolve("incoming").toFile());
        FileUtils.copyDirectory(RELEASE.toFile(), folder.resolve("release").toFile());
        for (String name : List.of("graph.yaml", "first.csv", "incoming")) {
            Files.deleteIfExists(folder.resolve(name));
            Files.move(folder.resolve("release").resolve(name), folder.resolve(name));
        }
        String savepoint = folder.resolve("release").resolve(fillAsRelease()).toString();
        return new String[] {
            "-D", "pipeline.max-parallelism=4", "--dead-letters", newOutput("dead"), "--resume", savepoint
        };
    }

    @Test
    void aSavepointOfTheFirstReleaseAdoptsItsOutputOnce() throws Exception {
        String[] resume = asRelease();
        assertThat(failure(writing(ITEMS, newOutput("other"), resume), 2)).contains("lacks results");

        arrive("9000,delete,1,,", "9000,insert,3,sam,0.30");
        try (Watch watch = start(resume)) {
            watch.await()
                    .untilAsserted(() -> assertThat(sumByText(lines("out")))
                            .containsOnly(
                                    Map.entry("{\"owner\":\"noor\",\"price\":7.25}}", 1),
                                    Map.entry("{\"owner\":\"sam\",\"price\":0.30}}", 1)));
            watch.stop();
        }

        assertThat(failure(start(resume), 2)).contains("written twice");
    }

    @Test
    void anOldSavepointOfTheFirstReleaseIsRefusedAndItsOutputCanBeReconciled() throws Exception {
        String[] resume = asRelease();
        addAsRelease("{\"time\":2000,\"diff\":1,\"row\":{\"owner\":\"eve\",\"price\":1.5}}");
        assertThat(failure(start(resume), 2)).contains("written twice");

        try (Watch watch = start("--reconcile", resume[2], resume[3])) {
            watch.await()
                    .untilAsserted(() -> assertThat(sumByText(lines("out")))
                            .containsOnly(
                                    Map.entry("{\"owner\":\"noor\",\"price\":7.25}}", 1),
                                    Map.entry("{\"owner\":\"ada\",\"price\":5.10}}", 1)));
            assertThat(changes(lines("out"))).contains("2100 -1 eve 1.5").hasSize(6);
        }
    }

    /** A retraction counts only if it is spelt as its row was. */
    private static Map<String, Integer> sumByText(List<String> lines) {
        Map<String, Integer> sums = lines.stream()
                .collect(Collectors.groupingBy(
                        line -> line.replaceFirst(".*\"row\":", ""),
                        Collectors.summingInt(
                                line -> Changelog.parse(line).get("diff").asInt())));
        sums.values().removeIf(sum -> sum == 0);
        return sums;
    }
}
