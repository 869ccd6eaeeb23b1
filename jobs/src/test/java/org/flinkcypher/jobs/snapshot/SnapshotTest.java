package org.flinkcypher.jobs.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.columnar.DuckDb;
import org.flinkcypher.jobs.source.GraphInput;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fixture {@code version-1} is the graph in {@code sources} as of 4000. */
class SnapshotTest {
    private static final String EVERYTHING = """
            MATCH (a) OPTIONAL MATCH (a)-[r]->(b)
            RETURN labels(a) AS labels, properties(a) AS a, type(r) AS type, properties(r) AS r, properties(b) AS b""";

    @TempDir
    Path folder;

    private Path sources;
    private Path snapshot;

    @BeforeEach
    void copyTheFixtures() throws Exception {
        sources = copy("sources").resolve("graph.yaml");
        snapshot = copy("version-1");
    }

    @Test
    void aFolderAnswersAsItsSourcesDidAtItsTime() throws IOException {
        Path written = Files.createDirectory(folder.resolve("written"));
        Invocation.of("snapshot", "--graph", sources, "--as-of", 4000, "--parallelism", 3, "--out", written)
                .lines();
        List<String> expected = query(sources, "--as-of", 4000);
        assertThat(expected).hasSize(11);
        assertThat(query(written)).isEqualTo(expected);
        assertThat(query(snapshot)).isEqualTo(expected);
        assertThat(Invocation.withInput(EVERYTHING, "shell", "--graph", written, "--format", "jsonl")
                        .lines())
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(watch(written))
                .allMatch(change -> change.get("time").isNull())
                .hasSize(10);
        assertThat(GraphInput.open(written.toString()).schema().tables())
                .extracting(table -> table.name() + " " + table.rows())
                .containsExactlyInAnyOrder(
                        "Account 2", "Account-PAID->Account 5", "Account-USED->Device 5", "Device 3");
    }

    /** The start holds an edge whose end comes later, rows that expire, and rows that are updated and deleted. */
    @Test
    void aDefinitionGoesOnFromAStartAsIfNothingHadHappened() throws IOException {
        Path continued = withStart(snapshot);
        List<JsonNode> whole = watch(sources);
        List<JsonNode> resumed = watch(continued);
        assertThat(answerAt(resumed, 0)).isEqualTo(answerAt(whole, 4000));
        for (long time = 4000; time <= 9000; time += 1000) {
            assertThat(answerAt(resumed, time)).as("at %d", time).isEqualTo(answerAt(whole, time));
        }
        assertThat(Invocation.of("query", "--graph", continued, "--as-of", 3999, EVERYTHING)
                        .failure(2))
                .contains("starts from a snapshot as of 1970-01-01T00:00:04Z");

        Path second = folder.resolve("second");
        Invocation.of("snapshot", "--graph", continued, "--as-of", 5000, "--out", second)
                .lines();
        assertThat(query(withStart(second))).isEqualTo(query(sources));
    }

    @Test
    void anElementLogKeepsItsLabelsAndPropertiesOfAnyType() throws IOException {
        Path log = Files.writeString(folder.resolve("log.jsonl"), """
                {"type":"node","id":"a","labels":["P","Q"],"properties":{"x":1,"list":[1,"two"],"t":"\\ud83d\\ude00"}}
                {"type":"node","id":"b","labels":[],"properties":{"x":"one"}}
                {"time":5,"type":"relationship","id":"r","label":"R","start":{"id":"a"},"end":{"id":"b"},"properties":{"w":0.5}}
                {"time":6,"type":"relationship","id":"s","label":"S","start":{"id":"b"},"end":{"id":"b"}}
                """);
        Path written = folder.resolve("new/written");
        Invocation.of("snapshot", "--graph", log, "--out", written).lines();
        assertThat(query(written)).hasSize(2).isEqualTo(query(log));
        assertThat(Invocation.of("query", "--graph", written, "--format", "jsonl", "MATCH (n:Q) RETURN n.x AS x")
                        .lines())
                .containsExactly("{\"x\":1}");
    }

    @Test
    void pointsOfAResultAreStillPointsInASnapshotOfIt() throws IOException {
        Invocation.of(
                        "query",
                        "--graph",
                        sources,
                        "--format=parquet",
                        "--out",
                        folder.resolve("places"),
                        "UNWIND [[1, point({x: 3, y: 4})], [2, point({x: 0, y: 0, z: 1})]] AS row RETURN row[0] AS id, row[1] AS at")
                .lines();
        Path definition = Files.writeString(
                folder.resolve("places.yaml"), "nodes: [{label: Place, source: places/query, key: id}]");
        Path written = folder.resolve("written");
        Invocation.of("snapshot", "--graph", definition, "--out", written).lines();
        assertThat(Invocation.of(
                                "query",
                                "--graph",
                                written,
                                "--format=csv",
                                "MATCH (p) RETURN p.at.crs AS crs, point.distance(p.at, point({x: 0, y: 0})) AS away ORDER BY p.id")
                        .lines())
                .containsExactly("crs,away", "cartesian,5.0", "cartesian-3d,");
    }

    @Test
    void bothDirectionsHoldEveryRelationshipInFilesThatOthersRead() throws Exception {
        Random random = new Random(1);
        StringBuilder edges = new StringBuilder("a,b\n");
        for (int i = 0; i < 300_000; i++) {
            edges.append(i % 2 == 0 ? 0 : random.nextInt(5000))
                    .append(',')
                    .append(random.nextInt(5000))
                    .append('\n');
        }
        Path csv = Files.writeString(folder.resolve("edges.csv"), edges);
        Path graph = Files.writeString(folder.resolve("edges.yaml"), """
                relationships:
                  - {type: E, source: edges.csv, from: {label: N, column: a}, to: {label: N, column: b}}
                """);
        Path written = folder.resolve("written");
        Invocation.of("snapshot", "--graph", graph, "--parallelism", 1, "--out", written)
                .lines();
        assertThat(files(written, "-out-")).hasSizeGreaterThan(1);
        try (DuckDb duckDb = new DuckDb()) {
            for (String role : List.of("out", "in")) {
                List<String> parts = new ArrayList<>();
                for (Path file : files(written, "-" + role + "-")) {
                    duckDb.load(role + parts.size(), file);
                    parts.add("SELECT key, unnest(rows, max_depth := 2) FROM " + role + parts.size());
                }
                duckDb.run("CREATE TABLE all_" + role + " AS " + String.join(" UNION ALL ", parts));
            }
            assertThat(duckDb.strings("SELECT count(*) FROM all_out o JOIN all_in i ON o.\":id\" = i.\":id\""
                            + " AND o.key = i.\":start\" AND o.\":end\" = i.key"))
                    .containsExactly("300000");
            assertThat(duckDb.strings("FROM '" + csv + "' EXCEPT ALL SELECT \":start_key\", \":end_key\" FROM all_out"))
                    .isEmpty();
            assertThat(Invocation.of(
                                    "query",
                                    "--graph",
                                    written,
                                    "--format",
                                    "csv",
                                    "MATCH (a)-->(b) RETURN sum(a.id * b.id)")
                            .lines())
                    .endsWith(duckDb.strings("SELECT sum(a * b) FROM '" + csv + "'")
                            .get(0));
        }
    }

    @Test
    void aJobThatFailsLeavesNothing() throws IOException {
        Files.writeString(sources.resolveSibling("logins.csv"), "account,device,at\nada,phone,1000\nada,phone,soon\n");
        Path parent = Files.createDirectory(folder.resolve("parent"));
        assertThat(Invocation.of("snapshot", "--graph", sources, "--out", parent.resolve("written"))
                        .failure(1))
                .contains("logins.csv", "soon");
        assertThat(parent).isEmptyDirectory();
    }

    @Test
    void nothingIsOverwritten() {
        for (Path taken : List.of(snapshot, sources)) {
            assertThat(Invocation.of("snapshot", "--graph", sources, "--out", taken)
                            .failure(2))
                    .contains("is not a new or empty folder");
        }
        assertThat(Invocation.of("snapshot", "--graph", snapshot, "--out", folder.resolve("copy"))
                        .failure(2))
                .contains("is a snapshot already");
    }

    @Test
    void aDamagedFolderIsRefused() throws IOException {
        Path file = files(snapshot, "Account-out").get(0);
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
        assertThat(refusal(snapshot, 1)).contains("is damaged: " + file.getFileName() + " does not match its checksum");
        Files.write(file, new byte[3]);
        assertThat(refusal(snapshot, 1)).contains("is damaged: " + file.getFileName() + " has 3 bytes");
        Files.delete(file);
        assertThat(refusal(snapshot, 1)).contains("is damaged: " + file.getFileName() + " is missing");
        editManifest(file.getFileName().toString(), "../elsewhere.arrow");
        assertThat(refusal(snapshot, 1)).contains("is damaged: " + Manifest.FILE_NAME + " cannot be read");
        Files.writeString(snapshot.resolve(Manifest.FILE_NAME), "{\"version\": 1, \"tab");
        assertThat(refusal(snapshot, 1)).contains("is damaged: " + Manifest.FILE_NAME + " cannot be read");
        Files.delete(snapshot.resolve(Manifest.FILE_NAME));
        assertThat(refusal(snapshot, 1)).contains("is damaged: " + Manifest.FILE_NAME + " is missing");
    }

    @Test
    void aNewerFolderIsRefused() throws IOException {
        editManifest("\"version\" : 1", "\"version\" : 3, \"novelty\" : true");
        assertThat(refusal(snapshot, 2)).contains("has format 3, from a later release");
    }

    @Test
    void aFolderWhoseStreamsHadNotPassedItsTimeIsNoStart() throws IOException {
        Path continued = withStart(snapshot);
        editManifest("\"settled\" : true", "\"settled\" : false");
        assertThat(refusal(continued, 2)).contains("an --as-of that the stream has passed");
    }

    @Test
    void theTimeOfAFolderIsThatOfTheLastChangeEvenIfItDeletes() throws IOException {
        Path log = Files.writeString(folder.resolve("log.jsonl"), """
                {"time":10,"type":"node","id":"a"}
                {"time":50,"type":"node","id":"b"}
                {"time":100,"op":"delete","type":"node","id":"a"}
                """);
        Path written = folder.resolve("written");
        Invocation.of("snapshot", "--graph", log, "--out", written).lines();
        assertThat(written.resolve(Manifest.FILE_NAME)).content().contains("\"asOf\" : 100,");
    }

    @Test
    void aDefinitionCannotQuietlyLoseRowsToItsStart() throws IOException {
        Path continued = withStart(snapshot);
        String definition = Files.readString(continued);
        assertThat(GraphInput.open(continued.toString()).warnings())
                .anyMatch(warning -> warning.contains("without a time in the files of Account are skipped"));
        Files.writeString(continued, definition.replace("retain: 5s", "retain: 6s"));
        assertThat(refusal(continued, 2)).contains("'retain', which cannot grow");
        Files.createDirectory(sources.resolveSibling("new"));
        Files.copy(sources.resolveSibling("accounts.csv"), sources.resolveSibling("new/accounts.csv"));
        Files.writeString(
                continued,
                "start: " + snapshot
                        + "\nnodes: [{label: [Account, Party], key: id, source: {path: new, follow: true}}]");
        assertThat(refusal(continued, 2)).contains("Account needs a 'time'");
    }

    @Test
    void aStartUnderAnotherKeyIsRefused() throws IOException {
        Path written = folder.resolve("written");
        Invocation.of("snapshot", "--graph", withStart(snapshot), "--as-of", 4000, "--out", written)
                .lines();
        for (Path start : List.of(snapshot, written)) {
            Path continued = withStart(start);
            String definition = Files.readString(continued);
            assertThat(GraphInput.open(continued.toString()).warnings()).noneMatch(warning -> warning.contains("key"));

            Files.writeString(continued, definition.replace("    key: id", "    key: [payer, payee]"));
            assertThat(refusal(continued, 2)).contains("is [payer, payee], but that of the start is [id]");

            Files.writeString(sources.resolveSibling("named.csv"), "name,at\nAda,5000\n");
            Files.writeString(
                    continued,
                    "start: " + start + "\nnodes: [{label: [Account, Party], key: name, time: at, source: named.csv}]");
            assertThat(refusal(continued, 2)).contains("The key of Account is [name], but that of the start is [id]");
        }
    }

    @Test
    void aKeyThatFormat1CannotConfirmGivesAWarning() throws IOException {
        Files.writeString(sources.resolveSibling("renamed.csv"), "account,at\nada,5000\n");
        Path continued = Files.writeString(
                sources.resolveSibling("continued.yaml"),
                "start: " + snapshot
                        + "\nnodes: [{label: [Account, Party], key: account, time: at, source: renamed.csv}]");
        assertThat(GraphInput.open(continued.toString()).warnings())
                .anyMatch(warning -> warning.contains("do not confirm [account]"));
    }

    private void editManifest(String text, String replacement) throws IOException {
        Path manifest = snapshot.resolve(Manifest.FILE_NAME);
        assertThat(manifest).content().contains(text);
        Files.writeString(manifest, Files.readString(manifest).replace(text, replacement));
    }

    private Path withStart(Path start) throws IOException {
        return Files.writeString(
                sources.resolveSibling("continued.yaml"), "start: " + start + "\n" + Files.readString(sources));
    }

    private static String refusal(Path graph, int status) {
        return Invocation.of("query", "--graph", graph, EVERYTHING).failure(status);
    }

    private static List<String> query(Path graph, Object... options) {
        Stream<Object> command = Stream.of("query", "--graph", graph, "--format", "jsonl", EVERYTHING);
        return Invocation.of(Stream.concat(command, Stream.of(options)).toArray()).lines().stream()
                .sorted()
                .toList();
    }

    private static List<JsonNode> watch(Path graph) throws IOException {
        String lines = String.join(
                "\n",
                Invocation.of("watch", "--graph", graph, "--format", "jsonl", EVERYTHING)
                        .lines());
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(lines)
                .readAll();
    }

    private static Map<JsonNode, Long> answerAt(List<JsonNode> changes, long time) {
        Map<JsonNode, Long> rows = new HashMap<>();
        changes.stream()
                .filter(change -> change.get("time").asLong() <= time)
                .forEach(change ->
                        rows.merge(change.get("row"), change.get("diff").asLong(), Long::sum));
        rows.values().removeIf(weight -> weight == 0);
        return rows;
    }

    private static List<Path> files(Path folder, String part) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().contains(part))
                    .sorted()
                    .toList();
        }
    }

    private Path copy(String fixture) throws IOException, URISyntaxException {
        Path copy = Files.createDirectory(folder.resolve(fixture));
        for (Path file : files(Path.of(getClass().getResource(fixture).toURI()), "")) {
            Files.copy(file, copy.resolve(file.getFileName()));
        }
        return copy;
    }
}
