package org.flinkcypher.jobs.cli;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.flinkcypher.value.ValueText;

/** A {@code *.case.json} file: a graph, queries, and the rows of each at some times. */
record Cases(String graph, long every, List<Question> queries) {
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private static final String END_OF_ANSWER = "{\"end of answer\":true}";

    record Snapshot(Long time, List<JsonNode> rows) {}

    record Question(
            String name,
            String query,
            Map<String, Object> params,
            boolean ordered,
            boolean unorderedLists,
            List<Snapshot> snapshots) {
        Question {
            params = Objects.requireNonNullElse(params, Map.of());
        }

        Question with(String parameter, Object value) {
            Map<String, Object> changed = new TreeMap<>(params);
            changed.put(parameter, value);
            return new Question(name, query, changed, ordered, unorderedLists, snapshots);
        }

        List<JsonNode> rowsAt(long time) {
            return snapshots.stream()
                    .filter(snapshot -> Objects.equals(snapshot.time, time))
                    .findFirst()
                    .orElseThrow()
                    .rows;
        }

        /** Equal for equal answers. */
        List<String> comparable(List<JsonNode> rows) {
            Stream<String> texts = rows.stream().map(row -> canonical(row, unorderedLists));
            return (ordered ? texts : texts.sorted()).toList();
        }
    }

    static Cases read(Path file) throws IOException {
        return JSON.readValue(file.toFile(), Cases.class);
    }

    static JsonNode parse(String line) {
        try {
            return JSON.readTree(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The times of the snapshots after the initial one. */
    List<Long> times() {
        return queries.get(0).snapshots.stream()
                .map(Snapshot::time)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Asks the questions one by one in one shell. */
    static List<List<JsonNode>> askShell(List<Question> questions, Path graph, long asOf) {
        StringBuilder script = new StringBuilder();
        for (Question question : questions) {
            question.params.forEach(
                    (name, value) -> script.append(":param " + name + " => " + ValueText.literal(value) + "\n"));
            script.append(question.query).append("\n; RETURN true AS `end of answer`;\n");
        }
        List<List<JsonNode>> answers = new ArrayList<>();
        List<JsonNode> rows = new ArrayList<>();
        for (String line : Invocation.withInput(
                        script.toString(), "shell", "--graph", graph, "--as-of", asOf, "--format", "jsonl")
                .lines()) {
            if (line.equals(END_OF_ANSWER)) {
                answers.add(rows);
                rows = new ArrayList<>();
            } else {
                rows.add(parse(line));
            }
        }
        return answers;
    }

    /** Floats count to ten digits, and the ids of graph elements not at all. */
    static String canonical(JsonNode value, boolean unorderedLists) {
        if (value.isFloatingPointNumber()) {
            return String.format(Locale.ROOT, "%.9e", value.doubleValue() + 0.0);
        } else if (value.isArray()) {
            Stream<String> items =
                    StreamSupport.stream(value.spliterator(), false).map(item -> canonical(item, unorderedLists));
            return (unorderedLists ? items.sorted() : items).collect(Collectors.joining(",", "[", "]"));
        } else if (value.isObject()) {
            boolean isElement = value.has("properties") && (value.has("labels") || value.has("type"));
            return value.properties().stream()
                    .filter(field ->
                            !isElement || !List.of("id", "start", "end").contains(field.getKey()))
                    .map(field -> field.getKey() + ":"
                            + canonical(
                                    field.getValue(),
                                    unorderedLists || field.getKey().equals("labels")))
                    .sorted()
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return value.toString();
    }
}
