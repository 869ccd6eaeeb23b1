package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.flinkcypher.jobs.source.Folder;
import org.flinkcypher.jobs.terminal.Console;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A definition's {@code bindings} are a stream of subscriptions. */
class FollowedBindingsTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @Test
    void answersComeAndGoWithTheirSubscriptions(@TempDir Path path) throws InterruptedException {
        Folder folder = new Folder(path)
                .with("people.csv", "id,name\n1,Ada\n2,Noor\n")
                .with("subscriptions/1.csv", "client,who,op\na,1,insert\n")
                .with("graph.yaml", """
                        nodes: [{label: Person, source: people.csv, key: id}]
                        bindings: {source: {path: subscriptions, follow: true}, key: client, op: op}
                        """);
        Thread watch = new Thread(() -> Main.run(
                new Console(InputStream.nullInputStream(), out, err, false),
                "watch",
                "--graph=" + folder.file("graph.yaml"),
                "--every=100ms",
                "--format=jsonl",
                "--parallelism=1",
                "--checkpoints=" + folder.file("state"),
                "MATCH (p:Person {id: $who}) RETURN p.name AS name"));
        watch.start();
        try {
            awaitChanges(watch, 1);
            folder.with("subscriptions/2.csv", "client,who,op\nb,2,insert\n");
            awaitChanges(watch, 2);
            folder.with("subscriptions/3.csv", "client,who,op\na,,delete\n");
            awaitChanges(watch, 3);
        } finally {
            watch.interrupt();
            watch.join();
        }

        assertThat(changes()).containsExactly("1 Ada for 1", "1 Noor for 2", "-1 Ada for 1");
    }

    private void awaitChanges(Thread watch, int count) {
        await().atMost(Duration.ofMinutes(4)).until(() -> changes().size() >= count || !watch.isAlive());
        assertThat(watch.isAlive()).as(err.toString(StandardCharsets.UTF_8)).isTrue();
    }

    private List<String> changes() {
        String text = out.toString(StandardCharsets.UTF_8);
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .map(Cases::parse)
                .map(change -> change.get("diff") + " " + change.at("/row/name").asText() + " for "
                        + change.at("/binding/who"))
                .toList();
    }
}
