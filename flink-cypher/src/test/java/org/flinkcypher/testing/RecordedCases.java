package org.flinkcypher.testing;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.ir.Query;
import org.flinkcypher.semantics.Binder;

/** Element logs with queries whose answers Neo4j 5.26 gave, from the test resources. */
public final class RecordedCases {
    private static final Path ROOT = Path.of("src/test/resources/cases");
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    record CaseFile(String graph, List<Question> queries) {}

    record Question(
            String name,
            String query,
            Map<String, Object> params,
            boolean ordered,
            boolean unorderedLists,
            List<Answer> snapshots) {}

    record Answer(Long time, List<Map<String, Object>> rows) {}

    record End(String id) {}

    record Change(
            Long time,
            String op,
            String type,
            String id,
            List<String> labels,
            String label,
            End start,
            End end,
            Map<String, Object> properties) {}

    private RecordedCases() {}

    public static List<Scenario> all() {
        try (Stream<Path> files = Files.walk(ROOT)) {
            List<Scenario> scenarios = new ArrayList<>();
            for (Path file : files.filter(path -> path.toString().endsWith(".case.json"))
                    .sorted()
                    .toList()) {
                CaseFile cases = JSON.readValue(file.toFile(), CaseFile.class);
                List<Change> log = readLog(file.resolveSibling(cases.graph));
                cases.queries.forEach(question -> scenarios.add(scenario(question, log)));
            }
            return scenarios;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Change> readLog(Path file) throws IOException {
        try (MappingIterator<Change> lines = JSON.readerFor(Change.class).readValues(file.toFile())) {
            return lines.readAll().stream()
                    .sorted(Comparator.comparingLong(change -> time(change.time)))
                    .toList();
        }
    }

    private static Scenario scenario(Question question, List<Change> log) {
        List<Query.Column> columns = Binder.bind(question.query).columns();
        List<Scenario.Snapshot> snapshots = new ArrayList<>();
        for (Answer answer : question.snapshots) {
            List<List<Object>> rows = answer.rows.stream()
                    .map(row -> columns.stream()
                            .map(column -> row.get(column.name()))
                            .toList())
                    .toList();
            snapshots.add(new Scenario.Snapshot(time(answer.time), replay(log, time(answer.time)), Optional.of(rows)));
        }
        Answers answers = new Answers(question.unorderedLists, false);
        return new Scenario(
                question.name,
                question.query,
                question.params == null ? Map.of() : question.params,
                snapshots,
                answers,
                question.ordered,
                false);
    }

    private static TestGraph replay(List<Change> log, long through) {
        TestGraph graph = TestGraph.open();
        Map<String, Long> ids = new HashMap<>();
        for (Change change :
                log.stream().filter(change -> time(change.time) <= through).toList()) {
            boolean isNode = change.type.equals("node");
            long id = id(change.type + change.id, ids);
            Map<String, Object> properties = change.properties == null ? Map.of() : change.properties;
            if ("delete".equals(change.op)) {
                graph.delete(isNode ? TestGraph.NODES : TestGraph.RELATIONSHIPS, id);
            } else if (isNode) {
                graph.putNode(TestGraph.NODES, id, change.labels == null ? List.of() : change.labels, properties);
            } else {
                long start = id("node" + change.start.id, ids);
                long end = id("node" + change.end.id, ids);
                graph.putRelationship(TestGraph.RELATIONSHIPS, id, change.label, start, end, properties);
            }
        }
        return graph;
    }

    private static long id(String key, Map<String, Long> ids) {
        ids.putIfAbsent(key, (long) ids.size());
        return ids.get(key);
    }

    private static long time(Long given) {
        return given == null ? Snapshots.INITIAL : given;
    }
}
