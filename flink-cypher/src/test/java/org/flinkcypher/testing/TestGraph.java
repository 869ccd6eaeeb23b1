package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.RelationshipValue;
import org.flinkcypher.value.ValueText;

/**
 * A mutable graph held as the rows of its tables. A {@link #copy} is a snapshot, and {@link #changesSince} gives what a
 * store would hand to the dataflow. The key of an implied node is its id.
 */
public final class TestGraph {
    public static final String NODES = "nodes";
    public static final String RELATIONSHIPS = "relationships";

    /** The shape of an element log: any labels, types and properties. */
    public static final GraphSchema OPEN = new GraphSchema(List.of(
            new TableSchema(NODES, Kind.NODES, List.of(), true, Map.of(), true, "", "", true, -1),
            new TableSchema(
                    RELATIONSHIPS, Kind.RELATIONSHIPS, List.of(), true, Map.of(), true, NODES, NODES, true, -1)));

    /** A row of any table. A relationship's one label is its type; other rows have no ends. */
    public record Row(long id, List<String> labels, long start, long end, Map<String, Object> properties) {}

    private final GraphSchema schema;
    private final Map<String, TreeMap<Long, Row>> tables = new LinkedHashMap<>();
    private long nextId;

    public TestGraph(GraphSchema schema) {
        this.schema = schema;
        schema.tables().forEach(table -> tables.put(table.name(), new TreeMap<>()));
    }

    public static TestGraph open() {
        return new TestGraph(OPEN);
    }

    public GraphSchema schema() {
        return schema;
    }

    public TestGraph copy() {
        TestGraph copy = new TestGraph(schema);
        tables.forEach((name, rows) -> copy.tables.get(name).putAll(rows));
        copy.nextId = nextId;
        return copy;
    }

    /** Adds a node to an open graph, and returns its id. */
    public long addNode(Collection<String> labels, Map<String, ?> properties) {
        long id = nextId;
        putNode(NODES, id, labels, properties);
        return id;
    }

    /** Adds a relationship to an open graph, and returns its id. */
    public long addRelationship(String type, long start, long end, Map<String, ?> properties) {
        long id = nextId;
        putRelationship(RELATIONSHIPS, id, type, start, end, properties);
        return id;
    }

    /** Inserts or replaces a node or a binding. The labels are all that it has. Null properties are left out. */
    public void putNode(String table, long id, Collection<String> labels, Map<String, ?> properties) {
        put(table, new Row(id, labels.stream().distinct().sorted().toList(), 0, 0, present(properties)));
    }

    public void putRelationship(String table, long id, String type, long start, long end, Map<String, ?> properties) {
        put(table, new Row(id, List.of(type), start, end, present(properties)));
    }

    public void put(String table, Row row) {
        tables.get(table).put(row.id(), row);
        nextId = Math.max(nextId, row.id() + 1);
    }

    /** Deleting a node leaves its relationships dangling. */
    public void delete(String table, long id) {
        tables.get(table).remove(id);
    }

    public Collection<Row> rows(String table) {
        return tables.get(table).values();
    }

    /** All nodes by id, the implied ones included. */
    public Map<Long, NodeValue> nodes() {
        Map<Long, NodeValue> nodes = new TreeMap<>();
        for (TableSchema table : schema.tables(Kind.NODES)) {
            rows(table.name())
                    .forEach(row -> nodes.put(row.id(), new NodeValue(row.id(), row.labels(), row.properties())));
        }
        for (TableSchema table : schema.tables(Kind.RELATIONSHIPS)) {
            for (Row row : rows(table.name())) {
                imply(schema.table(table.from()), row.start(), nodes);
                imply(schema.table(table.to()), row.end(), nodes);
            }
        }
        return nodes;
    }

    private static void imply(TableSchema table, long id, Map<Long, NodeValue> nodes) {
        if (table.kind() == Kind.IMPLIED_NODES) {
            nodes.put(id, new NodeValue(id, table.labels(), Map.of("id", id)));
        }
    }

    /** The relationships that have both their nodes. */
    public List<RelationshipValue> relationships() {
        Map<Long, NodeValue> nodes = nodes();
        return schema.tables(Kind.RELATIONSHIPS).stream()
                .flatMap(table -> rows(table.name()).stream())
                .filter(row -> nodes.containsKey(row.start()) && nodes.containsKey(row.end()))
                .map(row ->
                        new RelationshipValue(row.id(), row.labels().get(0), row.start(), row.end(), row.properties()))
                .toList();
    }

    public List<Map<String, Object>> bindings() {
        return schema.tables(Kind.BINDINGS).stream()
                .flatMap(table -> rows(table.name()).stream())
                .map(Row::properties)
                .toList();
    }

    /** A table's rows, dangling relationships included. The batch may be empty. */
    public Batch batch(TableProjection projection) {
        return changesSince(new TestGraph(schema), projection);
    }

    /** Retracts and inserts each row that differs, even where the projection does not show the difference. */
    public Batch changesSince(TestGraph earlier, TableProjection projection) {
        BatchBuilder changes = new BatchBuilder(projection.fields().size());
        earlier.addRowsMissingFrom(this, projection, -1, changes);
        addRowsMissingFrom(earlier, projection, 1, changes);
        return changes.build();
    }

    private void addRowsMissingFrom(TestGraph other, TableProjection projection, long weight, BatchBuilder out) {
        TableSchema table = schema.table(projection.table());
        for (Row row : rows(table.name())) {
            if (!row.equals(other.tables.get(table.name()).get(row.id()))) {
                List<Object> values = new ArrayList<>();
                projection.fields().forEach(field -> values.add(read(table, row, field)));
                out.addValues(values, weight);
            }
        }
    }

    /** A row's value in a field. Reading one that the table does not offer is a fault of the plan. */
    public static Object read(TableSchema table, Row row, Field field) {
        if ((field.equals(Field.LABELS) && !table.ownLabels()) || (field.equals(Field.PROPERTIES) && !table.open())) {
            throw new AssertionError("The table " + table.name() + " has no field " + field);
        }
        return switch (field.kind()) {
            case ID -> row.id();
            case START, START_KEY -> row.start();
            case END, END_KEY -> row.end();
            case LABELS -> table.kind() == Kind.RELATIONSHIPS ? row.labels().get(0) : row.labels();
            case PROPERTY -> row.properties().get(field.property());
            case PROPERTIES -> row.properties();
        };
    }

    private static Map<String, Object> present(Map<String, ?> properties) {
        Map<String, Object> present = new HashMap<>(properties);
        present.values().removeIf(value -> value == null);
        return present;
    }

    @Override
    public String toString() {
        return schema.tables().stream()
                .flatMap(table -> rows(table.name()).stream().map(row -> describe(table, row)))
                .collect(Collectors.joining("\n"));
    }

    private static String describe(TableSchema table, Row row) {
        String ends = table.kind() == Kind.RELATIONSHIPS ? " " + row.start() + "->" + row.end() : "";
        return "  " + table.name() + " #" + row.id() + " " + row.labels() + ends + " "
                + ValueText.literal(row.properties());
    }
}
