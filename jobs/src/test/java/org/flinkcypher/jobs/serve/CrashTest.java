package org.flinkcypher.jobs.serve;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.cli.Main;
import org.flinkcypher.jobs.kafka.ChildJvm;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Adds, replaces and drops queries while the graph changes and the server is killed. After each event, a subscriber must hold what
 * {@code query --as-of} returns. {@code -Dcrashes=N} goes on for longer, and {@code -Dseed=N} takes other turns.
 */
class CrashTest {
    private static final int CRASHES = Integer.getInteger("crashes", 3);
    private static final int HOURS_BETWEEN_CRASHES = 3;
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final long START = Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();

    /** All but the last have the same columns. */
    private static final List<String> QUERIES = List.of(
            "MATCH (a)-[:R]->(b)-[:R]->(c) RETURN a.id AS x, count(*) AS y",
            "MATCH (a)-[r:R]->(b)-[:R]->(c)-[:R]->(a) RETURN a.id AS x, r.v AS y",
            "MATCH (a)-[r:R]->(b) WHERE NOT (b)-[:R]->(a) RETURN a.id AS x, sum(r.v) AS y ORDER BY y DESC, x LIMIT 3",
            "MATCH (a {id: 1})-[:R*]->(b) RETURN DISTINCT a.id AS x, b.id AS y",
            "MATCH (a)-[r:R]->() RETURN max(r.v) AS most, count(DISTINCT a) AS starts, count(*) AS edges");

    private final Random random = new Random(Long.getLong("seed", 0));
    private final Map<String, Followed> standing = new TreeMap<>();
    private final List<Followed> all = new ArrayList<>();
    private final Map<Long, ListMultimap<Integer, String>> expected = new HashMap<>();

    @TempDir
    Path path;

    /** @param queries the numbers of those that it has had, in their order */
    private record Followed(Subscriber events, List<Integer> queries) {}

    @Test
    void eventsAddUpToTheAnswerAtEachSnapshot() throws Exception {
        Folder folder = new Folder(path).with("graph.yaml", """
                relationships: [{type: R, source: {path: in, follow: true}, key: id, time: at, op: op, from: {label: N, column: a}, to: {label: N, column: b}}]""");
        IntStream.range(0, QUERIES.size()).forEach(query -> folder.with(query + ".cypher", QUERIES.get(query)));
        Client client = new Client(URI.create("http://127.0.0.1:" + ChildJvm.freePort()));
        int hour = 0;
        writeChanges(folder, hour++);
        try (Closer subscribers = Closer.create()) {
            for (int run = 0; run <= CRASHES; run++) {
                try (ChildJvm server = start(client)) {
                    server.awaitWhileAlive().until(client::isHealthy);
                    assertThat(client.get("/queries").ok().get("queries").findValuesAsText("name"))
                            .containsExactlyElementsOf(standing.keySet());
                    for (int left = HOURS_BETWEEN_CRASHES; left > 0; left--) {
                        changeQueries(client, subscribers);
                        writeChanges(folder, hour++);
                        awaitAnswers(folder, START + (hour - 1) * HOUR);
                    }
                    // The crash comes right after these are answered.
                    writeChanges(folder, hour++);
                    changeQueries(client, subscribers);
                }
            }
        }
        for (Followed followed : all) {
            for (Subscriber.Received event : followed.events().events()) {
                if (event.data().has("time")) {
                    ListMultimap<Integer, String> answers =
                            answersAsOf(folder, event.data().get("time").asLong());
                    assertThat(event.rows())
                            .as("%s of %s", event, followed.queries())
                            .isIn(Lists.transform(followed.queries(), answers::get));
                }
            }
        }
        assertThat(all.stream().flatMap(followed -> followed.events().types().stream()))
                .contains("answer", "changes", "reset", "dropped");
    }

    private ChildJvm start(Client client) throws IOException {
        return new ChildJvm(
                path,
                ChildJvm.TEST_CLASSPATH,
                List.of(),
                Map.of(),
                Main.class.getName(),
                List.of(
                        "serve",
                        "--graph",
                        "graph.yaml",
                        "--every",
                        "1h",
                        "--http",
                        client.address().getAuthority(),
                        "--bolt",
                        "0",
                        "--checkpoints",
                        "state",
                        "--checkpoint-every",
                        "300ms",
                        "-p",
                        String.valueOf(1 + random.nextInt(3))));
    }

    private void changeQueries(Client client, Closer subscribers) throws Exception {
        for (int left = 2; left > 0; left--) {
            String name = "q" + random.nextInt(4);
            Followed followed = standing.get(name);
            if (followed != null && random.nextInt(4) == 0) {
                client.call("DELETE", "/queries/" + name, "").ok();
                ChildJvm.await().until(() -> followed.events().types().contains("dropped"));
                standing.remove(name);
                continue;
            }
            int query = random.nextInt(QUERIES.size());
            client.put(name, QUERIES.get(query)).ok();
            if (followed == null) {
                standing.put(name, new Followed(subscribers.register(new Subscriber(client, name)), new ArrayList<>()));
                all.add(standing.get(name));
            } else if (random.nextBoolean()) {
                followed.events().breakConnection();
            }
            standing.get(name).queries().add(query);
        }
    }

    /** They close the snapshot at the start of their hour. */
    private void writeChanges(Folder folder, int hour) throws IOException {
        StringBuilder lines = new StringBuilder("id,a,b,v,at,op\n");
        for (int line = 1; line <= 15; line++) {
            lines.append("%d,%d,%d,%d,%d,%s\n"
                    .formatted(
                            random.nextInt(25),
                            random.nextInt(7),
                            random.nextInt(7),
                            random.nextInt(99),
                            START + hour * HOUR + line * 1000L,
                            random.nextInt(4) == 0 ? "delete" : "insert"));
        }
        Files.move(
                folder.with("in/.next", lines.toString()).path().resolve("in/.next"),
                path.resolve("in/%04d.csv".formatted(hour)));
    }

    private void awaitAnswers(Folder folder, long time) throws IOException {
        ListMultimap<Integer, String> answers = answersAsOf(folder, time);
        standing.values()
                .forEach(followed -> followed.events()
                        .awaitRows(answers.get(Iterables.getLast(followed.queries()))
                                .toArray(String[]::new)));
    }

    private ListMultimap<Integer, String> answersAsOf(Folder folder, long time) throws IOException {
        if (!expected.containsKey(time)) {
            List<Object> command = Lists.newArrayList(
                    "query", "--graph", folder.file("graph.yaml"), "--as-of", time, "--format", "jsonl", "-p", 1, "-f");
            IntStream.range(0, QUERIES.size()).forEach(query -> command.add(folder.file(query + ".cypher")));
            ListMultimap<Integer, String> answers = ArrayListMultimap.create();
            for (String line : Invocation.of(command.toArray()).lines()) {
                JsonNode row = Client.JSON.readTree(line);
                answers.put(row.get("query").asInt(), Client.values(row.get("row")));
            }
            answers.keySet().forEach(query -> Collections.sort(answers.get(query)));
            expected.put(time, answers);
        }
        return expected.get(time);
    }
}
