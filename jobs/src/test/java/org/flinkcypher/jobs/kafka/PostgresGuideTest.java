package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.cli.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Follows docs/postgres.md, with nothing changed but the ports. */
@EnabledIfSystemProperty(
        named = "postgres",
        matches = ".*",
        disabledReason = "-Dpostgres runs it, and needs PostgreSQL")
class PostgresGuideTest extends KafkaScene {
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^```(?<kind>\\w+)\n(?:(?:#|--|//) (?<file>\\S+)\n)?(?<text>.*?)^```");

    /** The blocks that name no file, by their language. */
    private final ListMultimap<String, String> shown = ArrayListMultimap.create();

    @Test
    void theGuideLeadsToAnAlertThatClears() throws Exception {
        try (Postgres postgres = new Postgres()) {
            saveFiles(postgres);
            postgres.query(saved("tables.sql"));
            try (ChildJvm connector = Postgres.connector(folder)) {
                connector
                        .awaitWhileAlive()
                        .untilAsserted(() -> assertThat(outputOf("check.sh"))
                                .isEqualTo(shown.get("text").get(0)));
                try (ChildJvm job = start("watch.sh")) {
                    List<String> alerts = withoutTimes(String.join("", shown.get("json")));
                    assertThat(alerts).hasSize(2);
                    postgres.query(saved("ring.sql"));
                    job.awaitWhileAlive()
                            .untilAsserted(
                                    () -> assertThat(withoutTimes(job.output())).isEqualTo(alerts.subList(0, 1)));
                    postgres.query(saved("refund.sql"));
                    job.awaitWhileAlive()
                            .untilAsserted(
                                    () -> assertThat(withoutTimes(job.output())).isEqualTo(alerts));
                }
            }
        }
    }

    private void saveFiles(Postgres postgres) throws IOException {
        String page = Files.readString(Path.of("../docs/postgres.md"))
                .replace("localhost:9092", broker.servers())
                .replace("localhost:8083", "localhost:" + ChildJvm.freePort())
                .replace("port=5432", "port=" + postgres.port());
        for (Matcher block = BLOCK.matcher(page); block.find(); ) {
            if (block.group("file") == null) {
                shown.put(block.group("kind"), block.group("text"));
            } else {
                Files.writeString(folder.resolve(block.group("file")), block.group("text"));
            }
        }
        // The connector is on the class path.
        Files.createDirectory(folder.resolve("plugins"));
    }

    private String saved(String file) throws IOException {
        return Files.readString(folder.resolve(file));
    }

    private ChildJvm start(String script) throws IOException {
        List<String> words = Splitter.on(' ').splitToList(saved(script).strip());
        return new ChildJvm(
                folder,
                ChildJvm.TEST_CLASSPATH,
                List.of("-Xmx1g"),
                Map.of("XDG_STATE_HOME", folder.toString()),
                Main.class.getName(),
                words.subList(1, words.size()));
    }

    private String outputOf(String script) throws IOException, InterruptedException {
        try (ChildJvm command = start(script)) {
            return command.exitStatus() == 0 ? command.output() : command.errors();
        }
    }

    private static List<String> withoutTimes(String lines) {
        return lines.replaceAll("\"time\":\\d+", "").lines().toList();
    }
}
