package org.flinkcypher.jobs.definition;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.flinkcypher.graph.TableSchema.Kind;
import org.jspecify.annotations.Nullable;

/**
 * One entry under {@code nodes} or {@code relationships}, or {@code bindings}.
 *
 * @param name unique in the graph
 * @param labels the labels of every node, or the type of every relationship
 * @param key empty where each row is an element of its own
 * @param labelColumn holds a node's further labels, or a relationship's type
 * @param ends the start and the end of a relationship; empty for other kinds
 * @param ignored columns that are not properties
 * @param csv says how text is read as a number or a date in sources of other formats too
 */
public record TableDefinition(
        String name,
        Kind kind,
        List<String> labels,
        List<Source> sources,
        List<String> key,
        @Nullable String labelColumn,
        List<Endpoint> ends,
        Map<String, ColumnType> types,
        List<String> ignored,
        CsvOptions csv,
        Timing timing,
        Location at)
        implements Serializable {

    /** The columns that hold the key of a node in {@code table}. */
    public record Endpoint(String table, List<String> columns, boolean implied, Choice choice) implements Serializable {
        public Endpoint(String table, List<String> columns, boolean implied) {
            this(table, columns, implied, Choice.NONE);
        }
    }

    /**
     * Which rows are this table's, where an endpoint may be in any of several node tables. The entry is then one relationship
     * table for each.
     *
     * @param column names the node's label, if any does
     * @param values those of that column which stand for this endpoint's table
     * @param allValues those that stand for any
     * @param rivals the other node tables that are asked for the same rows' keys
     */
    public record Choice(@Nullable String column, List<String> values, List<String> allValues, List<String> rivals)
            implements Serializable {
        public static final Choice NONE = new Choice(null, List.of(), List.of(), List.of());

        /** Whether only the key tells in which table a node is. */
        public boolean goesByKey() {
            return !rivals.isEmpty();
        }
    }

    /**
     * When rows take effect and end.
     *
     * @param unit of a numeric time; null for milliseconds, unless the values look like another unit
     * @param retain in milliseconds, or 0 to keep rows for good
     */
    public record Timing(
            @Nullable String time,
            @Nullable TimeUnit unit,
            @Nullable String op,
            long retain) implements Serializable {
        public static final Timing NONE = new Timing(null, null, null, 0);
    }

    public TableDefinition withSources(List<Source> others) {
        return new TableDefinition(name, kind, labels, others, key, labelColumn, ends, types, ignored, csv, timing, at);
    }

    /** The columns without which no row can be inserted. */
    public List<String> requiredColumns() {
        List<String> columns = new ArrayList<>(key);
        columns.addAll(endColumns());
        return columns.stream().distinct().toList();
    }

    /** The columns that say which nodes a relationship joins. */
    public List<String> endColumns() {
        return ends.stream()
                .flatMap(end -> Stream.concat(
                        end.columns().stream(), Stream.ofNullable(end.choice().column())))
                .toList();
    }

    /** The named columns that are not properties. */
    public List<String> hiddenColumns() {
        List<String> columns = new ArrayList<>(ignored);
        columns.addAll(endColumns());
        if (labelColumn != null) {
            columns.add(labelColumn);
        }
        if (timing.op() != null) {
            columns.add(timing.op());
        }
        return columns;
    }

    /** Every column that the definition names. */
    public List<String> namedColumns() {
        List<String> columns = new ArrayList<>(key);
        columns.addAll(hiddenColumns());
        if (timing.time() != null) {
            columns.add(timing.time());
        }
        columns.addAll(types.keySet());
        return columns.stream().distinct().toList();
    }

    /** The name of a relationship table, which stays the same when tables of the same type are added. */
    public static String relationshipName(String from, String type, String to) {
        return from + "-" + type + "->" + to;
    }
}
