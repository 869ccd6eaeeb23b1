package org.flinkcypher.jobs.serve.ask;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.live.OneOff;
import org.flinkcypher.jobs.serve.catalog.Definition;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Finds the nodes and relationships behind one row of an answer. */
public record Why(OneOffQueries oneOff, CurrentAnswers current) {
    private static final int MOST_GROUPS_TRACED = 25;

    /** A row that changes with every snapshot may do so between its reading and its tracing. */
    private static final int ATTEMPTS = 3;

    /** @param row as it is now, which may differ from the one asked about in a count or sum */
    public record Matches(
            long time, Map<String, Object> row, List<NodeValue> nodes, List<RelationshipValue> relationships) {}

    /** @param shown the row as JSON has it */
    public Matches ofContinuous(Definition query, Map<?, ?> shown, Patience patience) {
        Map<String, String> where = new HashMap<>();
        shown.entrySet().stream()
                .filter(cell -> cell.getValue() instanceof String
                        || (cell.getValue() instanceof Map<?, ?> entity && entity.containsKey("properties")))
                .findFirst()
                .ifPresent(cell -> where.put(
                        (String) cell.getKey(),
                        String.valueOf(
                                cell.getValue() instanceof Map<?, ?> entity ? entity.get("id") : cell.getValue())));
        for (int attempt = 1; ; attempt++) {
            Likeliest row = new Likeliest(shown);
            try (CurrentAnswers.Current answer = current.read(query.name(), where, patience);
                    OneOffQueries.Transaction tracing = oneOff.begin()) {
                answer.rows().drain(rows -> row.offer(answer.columns(), rows));
                return trace(tracing, query.text(), query.parameters(), row.found(), patience);
            } catch (Refusal refusal) {
                if (attempt == ATTEMPTS || !refusal.code().equals(Refusal.Reason.GONE.name())) {
                    throw refusal;
                }
            }
        }
    }

    public Matches ofOneOff(String text, Map<String, Object> parameters, Map<?, ?> shown, Patience patience) {
        try (OneOffQueries.Transaction tracing = oneOff.begin()) {
            Likeliest row = new Likeliest(shown);
            Answer answer = tracing.run(text, parameters, null, patience);
            answer.rows().forEach(rows -> row.offer(answer.columns(), rows));
            return trace(tracing, text, parameters, row.found(), patience);
        }
    }

    @SuppressWarnings("unchecked")
    private static Matches trace(
            OneOffQueries.Transaction tracing,
            String text,
            Map<String, Object> parameters,
            Map<String, Object> row,
            Patience patience) {
        Elements found = new Elements();
        List<List<Object>> wanted = List.of(new ArrayList<>(row.values()));
        long time = Snapshots.INITIAL;
        for (int groupings = 0; !wanted.isEmpty(); groupings++) {
            Answer step = tracing.run(text, parameters, new OneOff.Why(groupings, wanted), patience);
            if (groupings == 0 && step.rows().isEmpty()) {
                throw gone();
            }
            time = step.time();
            found.add(step.distinctRows());
            wanted = step.distinctRows().stream()
                    .map(match -> (List<Object>) match.get(0))
                    .filter(Objects::nonNull)
                    .distinct()
                    .limit(MOST_GROUPS_TRACED)
                    .toList();
        }
        List<Long> ends = found.relationships.values().stream()
                .flatMap(relationship -> Stream.of(relationship.start(), relationship.end()))
                .filter(id -> !found.nodes.containsKey(id))
                .distinct()
                .toList();
        if (!ends.isEmpty()) {
            found.add(tracing.run("MATCH (n) WHERE id(n) IN $ids RETURN n", Map.of("ids", ends), null, patience)
                    .distinctRows());
        }
        return new Matches(time, row, List.copyOf(found.nodes.values()), List.copyOf(found.relationships.values()));
    }

    private static Refusal gone() {
        return new Refusal(Refusal.Reason.GONE, "The answer no longer has that row.");
    }

    private static final class Elements {
        final Map<Long, NodeValue> nodes = new LinkedHashMap<>();
        final Map<Long, RelationshipValue> relationships = new LinkedHashMap<>();

        void add(@Nullable Object value) {
            if (value instanceof NodeValue node) {
                nodes.put(node.id(), node);
            } else if (value instanceof RelationshipValue relationship) {
                relationships.put(relationship.id(), relationship);
            } else if (value instanceof PathValue path) {
                add(List.of(path.nodes(), path.relationships()));
            } else if (value instanceof Map<?, ?> map) {
                add(map.values());
            } else if (value instanceof Collection<?> items) {
                items.forEach(this::add);
            }
        }
    }

    /** JSON has lost the values' types, so the row is found again among the answer's: the one that agrees in most leading columns. */
    private static final class Likeliest {
        private final Map<String, String> shown = new HashMap<>();
        private final Map<String, Object> best = new LinkedHashMap<>();
        private int mostAgreeing;

        Likeliest(Map<?, ?> row) {
            row.forEach((column, value) -> shown.put((String) column, text(value)));
        }

        void offer(List<String> columns, Batch rows) {
            for (int row = 0; row < rows.size(); row++) {
                int agreeing = 0;
                while (agreeing < columns.size()
                        && text(rows.column(agreeing).get(row)).equals(shown.get(columns.get(agreeing)))) {
                    agreeing++;
                }
                if (agreeing > mostAgreeing) {
                    mostAgreeing = agreeing;
                    for (int column = 0; column < columns.size(); column++) {
                        best.put(columns.get(column), rows.column(column).get(row));
                    }
                }
            }
        }

        Map<String, Object> found() {
            if (best.isEmpty()) {
                throw gone();
            }
            return best;
        }

        /** The same for a value and for what its JSON is read as. */
        private static String text(@Nullable Object value) {
            Object id = value instanceof Entity entity
                    ? (Object) entity.id()
                    : value instanceof Map<?, ?> map && map.containsKey("properties") ? map.get("id") : null;
            if (id != null) {
                return id.toString();
            } else if (value instanceof PathValue path) {
                return text(Map.of("nodes", path.nodes(), "relationships", path.relationships()));
            } else if (value instanceof Map<?, ?> map) {
                return new TreeMap<>(Maps.transformValues(map, Likeliest::text)).toString();
            }
            return value instanceof List<?> items
                    ? Lists.transform(items, Likeliest::text).toString()
                    : ValueText.of(
                            value instanceof Number number
                                    ? (Object)
                                            (number instanceof Long ? number : Equality.canonical(number.doubleValue()))
                                    : value);
        }
    }
}
