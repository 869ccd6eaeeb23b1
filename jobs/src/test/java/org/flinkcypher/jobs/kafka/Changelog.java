package org.flinkcypher.jobs.kafka;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.flinkcypher.graph.Snapshots;

/**
 * The output of {@code watch}. A row is written as its values with spaces between them.
 *
 * @param complete the time of the last mark
 */
record Changelog(List<Line> lines, long complete) {
    private static final ObjectMapper JSON = new ObjectMapper();

    record Line(long time, int diff, String row) {}

    static Changelog of(List<String> text) {
        List<Line> lines = new ArrayList<>();
        long complete = Snapshots.INITIAL;
        for (JsonNode line : text.stream().map(Changelog::parse).toList()) {
            long time = line.get("time").asLong(Snapshots.INITIAL);
            if (line.has("row")) {
                lines.add(new Line(time, line.get("diff").asInt(), values(line.get("row"))));
            } else {
                complete = Math.max(complete, time);
            }
        }
        lines.sort(Comparator.comparingLong(Line::time).thenComparing(Line::row));
        return new Changelog(lines, complete);
    }

    static JsonNode parse(String line) {
        try {
            return JSON.readTree(line);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String values(JsonNode row) {
        return row.valueStream()
                .map(value ->
                        value.isValueNode() ? value.asText() : value.toString().replace("\"", ""))
                .collect(Collectors.joining(" "));
    }

    List<String> rows() {
        return rowsAsOf(Snapshots.NEVER);
    }

    /** The sum of the changes, sorted. Fails if a row leaves that was not there. */
    List<String> rowsAsOf(long time) {
        Multiset<String> rows = TreeMultiset.create();
        for (Line line : lines) {
            if (line.time() <= time) {
                rows.setCount(line.row(), rows.count(line.row()) + line.diff());
            }
        }
        return List.copyOf(rows);
    }
}
