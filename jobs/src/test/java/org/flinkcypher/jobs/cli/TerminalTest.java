package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.kafka.ChildJvm;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One {@code watch} in a process of its own, told as by the launcher that it writes to a terminal. */
class TerminalTest {
    private static final Pattern CURSOR_UP_OR_LINE = Pattern.compile("\033\\[(\\d+)A|([^\033\r\n]*)\033\\[K\r?\n");

    @TempDir
    static Path path;

    private static ChildJvm watch;

    @BeforeAll
    static void start() throws IOException {
        new Folder(path)
                .with("in/1.csv", "id,name,score\n1,Ada,10\n2,Noor,30\n")
                .with("graph.yaml", "nodes: [{label: P, key: id, source: {path: in, follow: true}}]");
        watch = new ChildJvm(
                path,
                ChildJvm.TEST_CLASSPATH,
                List.of("-Dflinkcypher.terminal.out=true"),
                Map.of("XDG_STATE_HOME", path.resolve("state").toString()),
                Main.class.getName(),
                List.of(
                        "watch",
                        "--graph=graph.yaml",
                        "--every=100ms",
                        "--parallelism=1",
                        "--web-ui",
                        "-Drest.bind-port=0",
                        "MATCH (p:P) RETURN p.name AS name, p.score AS score ORDER BY score DESC"));
        watch.awaitWhileAlive().until(() -> screen().contains("2 rows"));
    }

    @AfterAll
    static void stop() {
        watch.close();
    }

    @Test
    void theAnswerIsRedrawnInPlaceInItsOrder() {
        new Folder(path).with("in/2.csv", "id,name,score\n3,Zoe,20\n");

        watch.awaitWhileAlive().until(() -> screen().contains("3 rows"));

        assertThat(screen())
                .containsSubsequence("Noor", "Zoe", "Ada", "3 rows")
                .containsOnlyOnce("Ada")
                .doesNotContain("2 rows");
    }

    @Test
    void theDashboardIsServedOnLoopback() throws IOException {
        URI dashboard = URI.create(said("Flink's dashboard is at "));

        assertThat(InetAddress.getByName(dashboard.getHost()).isLoopbackAddress())
                .isTrue();
        assertThat(get(dashboard.resolve("/"))).contains("Flink Web Dashboard");
        assertThat(get(dashboard.resolve("/jobs/overview"))).contains("flink-cypher watch query");
        assertThat(Cases.parse(get(dashboard.resolve("/jobmanager/config"))))
                .filteredOn(setting -> setting.get("key").asText().equals("rest.bind-address"))
                .extracting(setting -> setting.get("value").asText())
                .containsExactly(InetAddress.getLoopbackAddress().getHostAddress());
    }

    @Test
    void theDefaultCheckpointFolderIsNamedAtTheStart() {
        assertThat(Path.of(said("Checkpoints go to ")))
                .hasParent(path.resolve("state/flink-cypher"))
                .isNotEmptyDirectory();
    }

    private static String said(String lead) {
        return watch.errors()
                .lines()
                .filter(line -> line.startsWith(lead))
                .findFirst()
                .orElseThrow()
                .substring(lead.length());
    }

    private static String get(URI page) throws IOException {
        try (InputStream in = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** What a terminal shows after the last whole frame. */
    private static String screen() {
        String output = watch.output();
        List<String> lines = new ArrayList<>();
        Matcher step = CURSOR_UP_OR_LINE.matcher(output.substring(0, output.lastIndexOf("\033[J") + 1));
        while (step.find()) {
            if (step.group(1) == null) {
                lines.add(step.group(2));
            } else {
                lines.subList(lines.size() - Integer.parseInt(step.group(1)), lines.size())
                        .clear();
            }
        }
        return String.join("\n", lines);
    }
}
