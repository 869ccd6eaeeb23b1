package org.flinkcypher.api;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;
import org.jspecify.annotations.Nullable;

/**
 * Describes a stream of rows as the nodes of one label, or the relationships of one type. Every column but the endpoints
 * is a property. A row of kind insert or update replaces the element with its key, and one of kind delete removes it.
 */
public final class Elements {
    private final String name;
    private final boolean relationships;
    private final DataStream<Row> rows;
    private final RowTypeInfo type;
    private List<String> labels;
    private List<String> key = List.of();
    private End from = End.NONE;
    private End to = End.NONE;
    private @Nullable String time;
    private long retain = TableSettings.FOREVER;

    private record End(String label, List<String> columns) {
        static final End NONE = new End("", List.of());
    }

    private Elements(String name, boolean relationships, DataStream<Row> rows) {
        if (!(rows.getType() instanceof RowTypeInfo rowType)) {
            throw new IllegalArgumentException(
                    "The rows of " + name + " need named columns: give their stream the type Types.ROW_NAMED(...)");
        }
        this.name = name;
        this.relationships = relationships;
        this.rows = rows;
        type = rowType;
        labels = List.of(name);
    }

    /** Nodes, which need a {@link #key}. */
    public static Elements nodes(String label, DataStream<Row> rows) {
        return new Elements(label, false, rows);
    }

    /** Relationships, which need {@link #from} and {@link #to}. Without a key, each row is one more of them. */
    public static Elements relationships(String type, DataStream<Row> rows) {
        return new Elements(type, true, rows);
    }

    /**
     * The labels of every node, or the one type of every relationship, in place of the name. Several streams can so share
     * one. Endpoints and savepoints still go by the name.
     */
    public Elements labels(String... all) {
        if (all.length == 0 || (relationships && all.length > 1)) {
            throw new IllegalArgumentException(name + (relationships ? " needs exactly one type" : " needs a label"));
        }
        labels = Stream.of(all).distinct().toList();
        return this;
    }

    public Elements key(String... columns) {
        key = existing(columns);
        return this;
    }

    /** The start node's label and key. Nodes of a label that has no rows of its own are implied by their relationships. */
    public Elements from(String label, String... columns) {
        from = new End(label, existing(columns));
        return this;
    }

    public Elements to(String label, String... columns) {
        to = new End(label, existing(columns));
        return this;
    }

    /**
     * The column, of epoch milliseconds or timestamps, that says when a row takes effect. An unbounded stream must have
     * watermarks for it. Without one, a bounded stream is the initial graph, and an unbounded one takes effect as it comes.
     */
    public Elements time(String column) {
        time = existing(column).get(0);
        return this;
    }

    /** For how long after its time an element is present. */
    public Elements retain(Duration window) {
        retain = window.toMillis();
        return this;
    }

    String name() {
        return name;
    }

    DataStream<Row> rows() {
        return rows;
    }

    List<String> endpointLabels() {
        return relationships ? List.of(from.label(), to.label()) : List.of();
    }

    /** The types of the columns by which these rows name nodes of one table. A key of several columns is a list. */
    Stream<Type> keyTypesOf(String nodes) {
        return Stream.of(from, to)
                .filter(end -> end.label().equals(nodes))
                .map(end -> end.columns().size() == 1 ? cypherType(end.columns().get(0)) : Type.STORED);
    }

    /** An endpoint with another number of columns than its node's key would never find that node. */
    void checkEndsAt(Elements nodes) {
        for (End end : List.of(from, to)) {
            if (!nodes.relationships
                    && end.label().equals(nodes.name)
                    && end.columns().size() != nodes.key.size()) {
                throw new IllegalArgumentException(
                        "The key of " + nodes.name + " is " + nodes.key + ", but " + name + " gives " + end.columns());
            }
        }
    }

    Optional<TypeInformation<?>> typeOf(String column) {
        int index = type.getFieldIndex(column);
        return index < 0
                ? Optional.empty()
                : Optional.of(
                        type instanceof TableRowType ofTable ? ofTable.declaredTypeAt(index) : type.getTypeAt(index));
    }

    TableSettings settings() {
        return new TableSettings(!key.isEmpty(), retain);
    }

    TableSchema schema(boolean bounded) {
        if (relationships ? from.columns().isEmpty() || to.columns().isEmpty() : key.isEmpty()) {
            throw new IllegalArgumentException(name + (relationships ? " needs from() and to()" : " needs a key()"));
        }
        if (settings().expires() && bounded && time == null) {
            throw new IllegalArgumentException(name + " needs a time() for retain() to count from");
        }
        Map<String, Type> properties = new LinkedHashMap<>();
        for (String column : type.getFieldNames()) {
            if (!from.columns().contains(column) && !to.columns().contains(column)) {
                properties.put(column, cypherType(column));
            }
        }
        TableSchema.Kind kind = relationships ? TableSchema.Kind.RELATIONSHIPS : TableSchema.Kind.NODES;
        boolean changing = !bounded || time != null;
        return new TableSchema(name, kind, labels, false, properties, false, from.label(), to.label(), changing, -1);
    }

    /** The columns that made the stored rows. Savepoints hold these words, so a change to them is a change of format. */
    Map<String, String> signature() {
        return Map.of(
                "the key of " + name, key.toString(),
                "the 'from' columns of " + name, from.columns().toString(),
                "the 'to' columns of " + name, to.columns().toString(),
                "the time column of " + name, time == null ? "none" : time);
    }

    RowColumns columns() {
        return new RowColumns(name, List.of(type.getFieldNames()), key, from.columns(), to.columns(), time);
    }

    private List<String> existing(String... columns) {
        for (String column : columns) {
            if (type.getFieldIndex(column) < 0) {
                throw new IllegalArgumentException(
                        name + " has no column " + column + ", only " + List.of(type.getFieldNames()));
            }
        }
        return List.of(columns);
    }

    private Type cypherType(String column) {
        return JavaValues.cypherType(typeOf(column).orElseThrow().getTypeClass());
    }
}
