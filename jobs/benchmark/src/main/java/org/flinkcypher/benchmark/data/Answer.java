package org.flinkcypher.benchmark.data;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A bag of JSON rows. Neither the order of rows nor that of columns counts, nor that of lists in which it is open. */
public final class Answer {
    public static final ObjectMapper JSON = new ObjectMapper();

    /** The columns that are collected in no stated order. */
    private static final List<String> UNORDERED = List.of("schools", "jobs", "tags");

    private final Map<String, Long> rows = new HashMap<>();

    public static Answer of(List<String> jsonLines) throws IOException {
        Answer answer = new Answer();
        for (String line : jsonLines) {
            answer.add(JSON.readTree(line), 1);
        }
        return answer;
    }

    public static Answer read(Path jsonLines) throws IOException {
        return of(Files.readAllLines(jsonLines));
    }

    public static Answer ofRow(Map<String, ?> row) {
        Answer answer = new Answer();
        answer.add(JSON.valueToTree(row), 1);
        return answer;
    }

    public void add(JsonNode row, long weight) {
        rows.merge(canonical(row, false), weight, (before, added) -> before + added == 0 ? null : before + added);
    }

    public void write(Path jsonLines) throws IOException {
        Files.write(jsonLines, lines());
    }

    public List<String> lines() {
        return rows.entrySet().stream()
                .flatMap(row -> Stream.generate(row::getKey).limit(row.getValue()))
                .sorted()
                .toList();
    }

    /** Says how this answer differs from the right one. */
    public Optional<String> differenceFrom(Answer expected) {
        var difference = Maps.difference(rows, expected.rows);
        if (difference.areEqual()) {
            return Optional.empty();
        }
        return Optional.of("unexpected " + some(difference.entriesOnlyOnLeft()) + ", missing "
                + some(difference.entriesOnlyOnRight()) + ", miscounted " + some(difference.entriesDiffering()));
    }

    private static String some(Map<String, ?> rows) {
        return rows.size() + " " + rows.keySet().stream().sorted().limit(2).toList();
    }

    private static String canonical(JsonNode value, boolean unordered) {
        if (value.isObject()) {
            return value.properties().stream()
                    .map(field -> '"' + field.getKey() + "\":"
                            + canonical(field.getValue(), UNORDERED.contains(field.getKey())))
                    .sorted()
                    .collect(Collectors.joining(",", "{", "}"));
        } else if (value.isArray()) {
            Stream<String> items = Streams.stream(value).map(item -> canonical(item, false));
            return (unordered ? items.sorted() : items).collect(Collectors.joining(",", "[", "]"));
        }
        return value.toString();
    }
}
