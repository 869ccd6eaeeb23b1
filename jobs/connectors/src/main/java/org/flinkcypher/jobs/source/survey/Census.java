package org.flinkcypher.jobs.source.survey;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.flinkcypher.api.Graph;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.ValueKind;
import org.jspecify.annotations.Nullable;

/** Counts a graph's nodes by their labels and its relationships by their type, with the properties of each. */
public final class Census {
    private final Graph graph;
    private final List<Set<String>> alternatives;
    /** The rows that several tables hold, each with the group that counts it unless one of them has its nodes. */
    private final Map<SharedRow, Optional<Group>> sharedRows = new HashMap<>();

    private final LongHashSet nodeIds = new LongHashSet();
    private final Map<String, LongHashSet> impliedIds = new HashMap<>();
    private final Map<String, Group> nodes = new TreeMap<>();
    private final Map<String, Group> relationships = new TreeMap<>();

    private record SharedRow(Set<String> tables, long origin, long offset) {}

    private static final class Group {
        long count;
        long dangling;
        String note = "";
        final Map<String, Values> properties = new LinkedHashMap<>();

        void add(String property, @Nullable Object value) {
            Values values = properties.computeIfAbsent(property, unused -> new Values());
            if (value != null) {
                values.count++;
                values.kinds.add(ValueKind.of(value));
            }
        }
    }

    private static final class Values {
        long count;
        final Set<ValueKind> kinds = EnumSet.noneOf(ValueKind.class);
    }

    private Census(Graph graph, List<Set<String>> alternatives) {
        this.graph = graph;
        this.alternatives = alternatives;
    }

    /**
     * The lines of a report on the graph as of a time.
     *
     * @param alternatives as {@link org.flinkcypher.jobs.source.GraphInput#alternatives}
     */
    public static List<String> of(Graph graph, List<Set<String>> alternatives, long asOf) {
        Census census = new Census(graph, alternatives);
        census.read(Kind.NODES, asOf);
        census.read(Kind.RELATIONSHIPS, asOf);
        census.sharedRows.values().forEach(unmatched -> unmatched.ifPresent(group -> group.dangling++));
        List<String> lines = new ArrayList<>();
        report("Nodes", census.nodes, lines);
        lines.add("");
        report("Relationships", census.relationships, lines);
        return lines;
    }

    private void read(Kind kind, long asOf) {
        List<TableProjection> projections =
                graph.schema().tables(kind).stream().map(this::projection).toList();
        if (!projections.isEmpty()) {
            graph.read(projections, asOf, batch -> add(projections.get(batch.table()), batch.rows()));
        }
    }

    private TableProjection projection(TableSchema table) {
        List<Field> fields = new ArrayList<>();
        if (table.ownLabels()) {
            fields.add(Field.LABELS);
        }
        if (isImplied(table.from())) {
            fields.add(Field.START_KEY);
        }
        if (isImplied(table.to())) {
            fields.add(Field.END_KEY);
        }
        if (table.open()) {
            fields.add(Field.PROPERTIES);
        } else {
            table.properties().keySet().forEach(name -> fields.add(Field.property(name)));
        }
        return new TableProjection(table.name(), fields);
    }

    private void add(TableProjection projection, Batch rows) {
        TableSchema table = graph.schema().table(projection.table());
        Map<Object, Group> groups = new HashMap<>();
        boolean impliedStart = isImplied(table.from());
        boolean impliedEnd = isImplied(table.to());
        Set<String> sharing = alternatives.stream()
                .filter(tables -> tables.contains(table.name()))
                .findAny()
                .orElse(Set.of());
        for (int row = 0; row < rows.size(); row++) {
            Object labels =
                    table.ownLabels() ? rows.column(ChangeBatch.FIRST_VALUE).get(row) : null;
            Group group = groups.computeIfAbsent(labels == null ? table.labels() : labels, own -> group(table, own));
            long start = rows.column(ChangeBatch.START).bits(row);
            long end = rows.column(ChangeBatch.END).bits(row);
            boolean visible = table.kind() == Kind.NODES
                    || ((impliedStart || nodeIds.contains(start)) && (impliedEnd || nodeIds.contains(end)));
            if (table.kind() == Kind.NODES) {
                nodeIds.add(rows.column(ChangeBatch.ID).bits(row));
            } else if (!sharing.isEmpty()) {
                sharedRows.merge(
                        new SharedRow(
                                sharing,
                                rows.column(ChangeBatch.ORIGIN).bits(row),
                                rows.column(ChangeBatch.OFFSET).bits(row)),
                        visible ? Optional.empty() : Optional.of(group),
                        (earlier, later) -> later.flatMap(unused -> earlier));
            } else if (!visible) {
                group.dangling++;
            }
            if (!visible) {
                continue;
            }
            group.count++;
            for (int index = 0; index < projection.fields().size(); index++) {
                Field field = projection.fields().get(index);
                Column column = rows.column(ChangeBatch.FIRST_VALUE + index);
                if (field.kind() == Field.Kind.PROPERTY) {
                    group.add(field.property(), column.get(row));
                } else if (field.equals(Field.PROPERTIES) && column.get(row) instanceof Map<?, ?> all) {
                    all.forEach((name, value) -> group.add(name.toString(), value));
                } else if (field.equals(Field.START_KEY)) {
                    addImplied(table.from(), start, column, row);
                } else if (field.equals(Field.END_KEY)) {
                    addImplied(table.to(), end, column, row);
                }
            }
        }
    }

    private void addImplied(String label, long id, Column keys, int row) {
        if (impliedIds.computeIfAbsent(label, unused -> new LongHashSet()).add(id)) {
            Group group = nodes.computeIfAbsent("(:" + label + ")", unused -> new Group());
            group.note = ", implied by relationships";
            group.count++;
            group.add("id", keys.get(row));
        }
    }

    private Group group(TableSchema table, Object labels) {
        List<?> names = labels instanceof List<?> list ? list : List.of(labels);
        if (table.kind() == Kind.NODES) {
            return nodes.computeIfAbsent("(" + joined(names) + ")", unused -> new Group());
        }
        String pattern = "(" + end(table.from()) + ")-[" + joined(names) + "]->(" + end(table.to()) + ")";
        return relationships.computeIfAbsent(pattern, unused -> new Group());
    }

    private String end(String table) {
        return joined(graph.schema().table(table).labels().stream().limit(1).toList());
    }

    private static String joined(List<?> labels) {
        return labels.stream().map(label -> ":" + label).collect(Collectors.joining());
    }

    private boolean isImplied(String table) {
        return !table.isEmpty() && graph.schema().table(table).kind() == Kind.IMPLIED_NODES;
    }

    private static void report(String title, Map<String, Group> groups, List<String> lines) {
        lines.add(title + ": "
                + groups.values().stream().mapToLong(group -> group.count).sum());
        groups.forEach((pattern, group) -> {
            String dangling = group.dangling == 1 ? " more lacks an endpoint" : " more lack an endpoint";
            lines.add("  " + pattern + " " + group.count + group.note
                    + (group.dangling == 0 ? "" : ", and " + group.dangling + dangling));
            group.properties.forEach((name, values) -> lines.add("    " + name + ": " + describe(values, group.count)));
        });
    }

    private static String describe(Values values, long elements) {
        String kinds = values.kinds.stream()
                .map(kind -> kind.name().replace("_", "").toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" or "));
        return values.count == 0 ? "always empty" : values.count == elements ? kinds : kinds + ", on " + values.count;
    }
}
