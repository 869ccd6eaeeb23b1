package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.flinkcypher.jobs.host.ResumePoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** A job that follows a folder is stopped, fails and is resumed, and its files hold each change once. */
@Timeout(300)
class ResumeTest {
    @TempDir
    Path folder;

    @Test
    void outputGoesOnExactlyOnce() throws Exception {
        Files.createDirectories(folder.resolve("incoming"));
        Files.createDirectories(folder.resolve("out/query"));
        Files.writeString(folder.resolve("graph.yaml"), """
                nodes:
                  - label: Item
                    key: id
                    types: {size: integer}
                    source: [first.csv, {path: incoming, follow: true, format: csv}]
                """);
        Files.writeString(folder.resolve("first.csv"), "id,size\n1,10\n");

        Watch first = new Watch("--parallelism=1");
        first.awaitRows(1);
        arrive("2.csv", "2,20");
        first.awaitRows(2);
        Invocation stopped = first.interrupt();
        assertThat(stopped.status()).as(stopped.err()).isZero();
        String savepoint = stopped.err().strip().replaceFirst("(?s).*--resume ", "");

        Files.writeString(folder.resolve("first.csv"), "id,size\n1,11\n");
        Invocation refused = new Watch("--parallelism=1", "--resume=" + savepoint).run.get();
        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).contains("has changed since the savepoint in the files of Item");
        Files.writeString(folder.resolve("first.csv"), "id,size\n1,10\n");

        arrive("3.csv", "3,30");
        Watch second = new Watch("--parallelism=3", "--resume=" + savepoint);
        second.awaitRows(3);
        arrive("4.csv", "4,large");
        assertThat(second.run.get().failure(1)).contains("4.csv", "large", "--resume ");
        assertThat(new Watch("--resume=" + savepoint).run.get().failure(2)).contains("written twice");

        arrive("4.csv", "4,40");
        Watch third = new Watch("--parallelism=2", "--resume=" + folder.resolve("state"));
        third.awaitRows(4);
        assertThat(third.interrupt().status()).isZero();
        assertThat(changes())
                .extracting(
                        change -> change.get("diff") + " " + change.get("row").get("size"))
                .containsExactly("1 10", "1 20", "1 30", "1 40");
    }

    @Test
    void eachWatchHasADefaultFolderOfItsOwn() {
        String usual = defaultFolder("--graph=g.yaml", "RETURN 1");

        assertThat(defaultFolder("--graph=" + Path.of("g.yaml").toAbsolutePath(), "RETURN 1", "-p3", "--resume=x"))
                .isEqualTo(usual);
        assertThat(List.of(
                        usual,
                        defaultFolder("--graph=h.yaml", "RETURN 1"),
                        defaultFolder("--graph=g.yaml", "RETURN 2"),
                        defaultFolder("--graph=g.yaml", "RETURN 1", "--param=a=1"),
                        defaultFolder("--graph=g.yaml", "RETURN 1", "--out=a"),
                        defaultFolder("--graph=g.yaml", "RETURN 1", "--out=b")))
                .doesNotHaveDuplicates();
    }

    @Test
    void theFolderAboveThoseOfWatchesHoldsNothingToResumeFrom() throws IOException {
        for (String point : List.of("watch-a/savepoint-1", "watch-b/" + "0f".repeat(16) + "/chk-1")) {
            Files.createFile(Files.createDirectories(folder.resolve(point)).resolve("_metadata"));
            assertThat(ResumePoint.latestIn(
                                    folder.resolve(Path.of(point).getName(0)).toString())
                            .orElseThrow()
                            .path())
                    .endsWith(point);
        }

        assertThat(ResumePoint.latestIn(folder.toString())).isEmpty();
    }

    private static String defaultFolder(String... arguments) {
        return CheckpointOptions.folderName(
                CommandLine.populateCommand(new WatchVerb(), arguments).identity());
    }

    private void arrive(String name, String row) throws IOException {
        Path file = folder.resolve("incoming").resolve(name);
        Files.deleteIfExists(file);
        Files.move(Files.writeString(folder.resolve("next"), "id,size\n" + row + "\n"), file);
    }

    /** The committed ones, in the order of their files' names. */
    private List<JsonNode> changes() throws IOException {
        List<JsonNode> changes = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("out/query"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList()) {
                Files.readAllLines(file).forEach(line -> changes.add(Cases.parse(line)));
            }
        }
        return changes;
    }

    private final class Watch {
        final FutureTask<Invocation> run;
        private final Thread thread;

        Watch(String... options) {
            List<String> arguments = new ArrayList<>(List.of(
                    "watch",
                    "--graph=" + folder.resolve("graph.yaml"),
                    "--every=100ms",
                    "--format=jsonl",
                    "--out=" + folder.resolve("out"),
                    "--checkpoints=" + folder.resolve("state"),
                    "--checkpoint-every=200ms",
                    "MATCH (item:Item) RETURN item.size AS size"));
            arguments.addAll(List.of(options));
            run = new FutureTask<>(() -> Invocation.of(arguments.toArray()));
            thread = new Thread(run);
            thread.start();
        }

        void awaitRows(int count) throws Exception {
            while (changes().size() < count) {
                if (run.isDone()) {
                    throw new AssertionError("The job has ended: " + run.get());
                }
                Thread.sleep(50);
            }
        }

        Invocation interrupt() throws Exception {
            thread.interrupt();
            return run.get();
        }
    }
}
