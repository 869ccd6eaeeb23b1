package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.jobs.kafka.Watch;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A savepoint goes on over its own graph, wherever that has moved, and over no other. */
@Timeout(300)
class StateKnowsItsGraphTest {
    private static final String EDGES =
            "relationships: [{type: R, from: {label: A, column: a}, to: {label: A, column: b}, source: [%s]}]";

    @TempDir
    Path path;

    private Folder folder;
    private String query = "MATCH ()-[r:R]->() RETURN count(*)";

    @BeforeEach
    void fillTheFolders() {
        folder = new Folder(path).with("production/1.csv", "a,b\n1,2\n2,3\n").with("trial/2.csv", "a,b\n7,8\n");
    }

    /** The table has no key, so a file that was read again would count twice. */
    @Test
    void aFolderMayMoveAndGainASibling() throws Exception {
        runUntil("2", EDGES.formatted(followed("production")));
        Files.createDirectory(path.resolve("copy"));
        Files.copy(path.resolve("production/1.csv"), path.resolve("copy/1.csv"));
        folder.with("copy/3.csv", "a,b\n3,4\n");
        runUntil("3", EDGES.formatted(followed("copy")));

        Files.move(path.resolve("copy"), path.resolve("renamed"));
        Files.delete(path.resolve("renamed/1.csv"));
        runUntil("4", EDGES.formatted(followed("renamed") + ", " + followed("trial")));

        folder.with("new/4.csv", "a,b\n4,5\n");
        String moved = EDGES.formatted("{path: new, follow: true%s}, " + followed("trial"));
        String advice = refusal(moved.formatted("")).strip().replaceFirst("(?s).*(movedFrom: \\S+).*", "$1");
        runUntil("5", moved.formatted(", " + advice));
    }

    @Test
    void anotherSourceIsRefused() throws Exception {
        runUntil("2", EDGES.formatted(followed("production")));
        assertThat(refusal(EDGES.formatted(followed("trial"))))
                .contains("followed " + path.resolve("production"), "start the job afresh");
        assertThat(refusal(EDGES.formatted(followed("trial") + ", " + followed("production"))))
                .contains("with any new one after them");
        assertThat(refusal(EDGES.formatted("production"))).contains("start the job afresh");

        folder = new Folder(path.resolve("elsewhere")).with("production/2.csv", "a,b\n7,8\n");
        assertThat(refusal(EDGES.formatted(followed("production")))).contains("does not hold the files");
    }

    @Test
    void theSameHoldsForElementLogsAndBindings() throws Exception {
        folder.with("log/1.jsonl", "{\"type\":\"node\",\"id\":1,\"user\":1}\n").with("users/1.jsonl", "{\"user\":1}\n");
        String graph = "elements: [%s]\nbindings: {key: user, source: [%s]}";
        query = "MATCH (a) WHERE $user = 1 RETURN count(*)";
        runUntil("1", graph.formatted(followed("log"), followed("users")));

        folder.with("other/2.jsonl", "{\"type\":\"node\",\"id\":2,\"user\":2}\n");
        assertThat(refusal(graph.formatted(followed("other"), followed("users"))))
                .contains("/log, and");
        assertThat(refusal(graph.formatted(followed("log"), followed("other")))).contains("/users, and");
        assertThat(refusal(graph.formatted(followed("log"), followed("users") + ", " + followed("log"))))
                .contains("whether folder log feeds");
    }

    private static String followed(String name) {
        return "{path: " + name + ", follow: true}";
    }

    /** Resumes the last run, if there was one, and stops when a row with this count has been added. */
    private void runUntil(String count, String yaml) throws Exception {
        try (Watch watch = watch(yaml)) {
            watch.await().until(() -> watch.output().contains("\"count(*)\":" + count + "}"));
            watch.stop();
            assertThat(watch.output().strip()).endsWith("\"count(*)\":" + count + "}}");
        }
    }

    private String refusal(String yaml) throws Exception {
        try (Watch watch = watch(yaml)) {
            assertThat(watch.exitStatus()).as(watch.errors()).isEqualTo(2);
            assertThat(watch.output()).isEmpty();
            return watch.errors();
        }
    }

    private Watch watch(String yaml) {
        Path state = path.resolve("state");
        List<String> arguments = new ArrayList<>(List.of("watch", query, "--format=jsonl", "--every=100ms", "-p1"));
        arguments.add("--graph=" + folder.with("graph.yaml", yaml).file("graph.yaml"));
        arguments.add("--checkpoints=" + state);
        if (Files.exists(state)) {
            arguments.add("--resume=" + state);
        }
        return new Watch(arguments);
    }
}
