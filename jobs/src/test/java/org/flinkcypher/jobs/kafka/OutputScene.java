package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Items that arrive in a followed folder, and watches that write them to an output. */
abstract class OutputScene extends KafkaScene {
    static final String ITEMS = "MATCH (i:Item) RETURN i.owner AS owner, i.price AS price";

    private int files;

    @BeforeEach
    void defineItems() throws Exception {
        Files.createDirectories(folder.resolve("incoming"));
        Files.writeString(graph(), """
                nodes:
                  - label: Item
                    key: id
                    time: at
                    op: op
                    types: {price: integer}
                    source: {path: incoming, follow: true, format: csv}
                """);
        arrive("1000,insert,1,ada,5");
    }

    void arrive(String... rows) throws IOException {
        Path next =
                Files.writeString(folder.resolve("next"), "at,op,id,owner,price\n" + String.join("\n", rows) + "\n");
        Files.move(next, folder.resolve("incoming/next-" + ++files + ".csv"));
    }

    String state() {
        return folder.resolve("state").toString();
    }

    Watch writing(String query, String out, String... options) {
        Stream<String> usual = Stream.of("--out", out, "--every", "100ms", "--checkpoint-every", "200ms");
        return watch(query, Stream.concat(usual, Stream.of(options)).toArray(String[]::new));
    }

    /** Returns the savepoint. */
    static String stop(Watch watch) throws Exception {
        watch.stop();
        return watch.errors().strip().replaceFirst("(?s).*--resume ", "");
    }

    /** What the command says, given that it ends with this status and no stack trace. */
    static String failure(Watch watch, int status) throws Exception {
        try (watch) {
            assertThat(watch.exitStatus()).as(watch.errors()).isEqualTo(status);
            assertThat(watch.errors()).contains("error: ").doesNotContain("Exception", "\tat ");
            return watch.errors();
        }
    }

    /** Each change as its time, diff and values. */
    static List<String> changes(List<String> lines) {
        return Changelog.of(lines).lines().stream()
                .map(line -> line.time() + " " + line.diff() + " " + line.row())
                .toList();
    }
}
