package org.flinkcypher.local;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Type;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;

/**
 * A graph's tables in memory, each read when first needed. Implied nodes are worked out and dangling relationships
 * dropped here, once, so that no query has to.
 */
final class ResidentTables {
    private final GraphSchema source;
    private final TableReader reader;
    private final Map<String, Table> loaded = new HashMap<>();
    private final Map<String, LongHashSet> nodeIds = new HashMap<>();
    private final Map<String, List<Batch>> visible = new HashMap<>();

    private record Table(List<Field> fields, List<Batch> rows) {
        Column column(Batch batch, Field field) {
            return batch.column(fields.indexOf(field));
        }
    }

    ResidentTables(GraphSchema source, TableReader reader) {
        this.source = source;
        this.reader = reader;
    }

    /** The schema that queries see, in which implied nodes are a table like any other. */
    GraphSchema schema() {
        return new GraphSchema(source.tables().stream()
                .map(table -> table.kind() == TableSchema.Kind.IMPLIED_NODES ? asStored(table) : table)
                .toList());
    }

    synchronized List<Batch> rows(TableProjection projection) {
        TableSchema schema = source.table(projection.table());
        Table table = table(schema);
        List<Batch> rows = schema.kind() == TableSchema.Kind.RELATIONSHIPS
                ? visible.computeIfAbsent(schema.name(), unused -> withBothEnds(schema, table))
                : table.rows();
        int[] columns = projection.fields().stream()
                .mapToInt(field -> table.fields().indexOf(table.fields().contains(field) ? field : Field.PROPERTIES))
                .toArray();
        return rows.stream()
                .map(batch -> project(batch.select(columns), projection, table))
                .toList();
    }

    /** Reads the tables that are not yet here in one pass, since one source may feed several. */
    synchronized void load(Collection<TableSchema> tables) {
        boolean allChanging = reader.isLive() && tables.stream().anyMatch(TableSchema::changing);
        List<TableProjection> missing = source.tables().stream()
                .filter(table -> tables.contains(table) || (allChanging && table.changing()))
                .filter(table -> table.kind() != TableSchema.Kind.IMPLIED_NODES && !loaded.containsKey(table.name()))
                .map(table -> new TableProjection(table.name(), fields(table)))
                .toList();
        if (missing.isEmpty()) {
            return;
        }
        List<Table> read = missing.stream()
                .map(projection -> new Table(projection.fields(), Collections.synchronizedList(new ArrayList<>())))
                .toList();
        reader.read(missing, (table, batch) -> read.get(table).rows().add(batch));
        for (int i = 0; i < read.size(); i++) {
            loaded.put(missing.get(i).table(), read.get(i));
        }
    }

    /** An open table's other properties stand in its map. */
    private static Batch project(Batch batch, TableProjection projection, Table table) {
        Column[] columns = batch.columns().clone();
        for (int i = 0; i < columns.length; i++) {
            Field field = projection.fields().get(i);
            if (!table.fields().contains(field)) {
                columns[i] = new Column(batch.size());
                for (int row = 0; row < batch.size(); row++) {
                    columns[i].add(
                            batch.column(i).get(row) instanceof Map<?, ?> map ? map.get(field.property()) : null);
                }
            }
        }
        return new Batch(columns, batch.weights(), batch.size());
    }

    private Table table(TableSchema schema) {
        load(List.of(schema));
        Table table = loaded.get(schema.name());
        if (table == null) {
            table = implied(schema.name());
            loaded.put(schema.name(), table);
        }
        return table;
    }

    private List<Field> fields(TableSchema table) {
        List<Field> fields = new ArrayList<>(List.of(Field.ID));
        if (table.kind() == TableSchema.Kind.RELATIONSHIPS) {
            fields.addAll(List.of(Field.START, Field.END));
        }
        fields.addAll(table.valueFields(source));
        if (table.open()) {
            // A known property is quicker to read from a column of its own than from the map.
            table.properties().keySet().forEach(property -> fields.add(Field.property(property)));
        }
        return fields;
    }

    private Table implied(String name) {
        Table nodes = new Table(List.of(Field.ID, Field.property("id")), new ArrayList<>());
        LongHashSet seen = new LongHashSet();
        BatchBuilder rows = new BatchBuilder(2);
        for (TableSchema edges : source.tables(TableSchema.Kind.RELATIONSHIPS)) {
            for (boolean start : new boolean[] {true, false}) {
                if (!name.equals(start ? edges.from() : edges.to())) {
                    continue;
                }
                Table table = table(edges);
                for (Batch batch : table.rows()) {
                    Column ids = table.column(batch, start ? Field.START : Field.END);
                    Column keys = table.column(batch, start ? Field.START_KEY : Field.END_KEY);
                    for (int row = 0; row < batch.size(); row++) {
                        if (seen.add(ids.bits(row))) {
                            rows.addRow(new Column[] {ids, keys}, row, 1);
                        }
                    }
                    if (rows.isFull()) {
                        nodes.rows().add(rows.build());
                    }
                }
            }
        }
        nodes.rows().add(rows.build());
        return nodes;
    }

    private List<Batch> withBothEnds(TableSchema schema, Table table) {
        LongHashSet starts = isImplied(schema.from()) ? null : ids(schema.from());
        LongHashSet ends = isImplied(schema.to()) ? null : ids(schema.to());
        return table.rows().parallelStream()
                .map(batch -> {
                    Column start = table.column(batch, Field.START);
                    Column end = table.column(batch, Field.END);
                    int[] kept = IntStream.range(0, batch.size())
                            .filter(row -> (starts == null || starts.contains(start.bits(row)))
                                    && (ends == null || ends.contains(end.bits(row))))
                            .toArray();
                    return kept.length == batch.size() ? batch : batch.gather(kept, kept.length);
                })
                .toList();
    }

    private LongHashSet ids(String name) {
        return nodeIds.computeIfAbsent(name, unused -> {
            Table table = table(source.table(name));
            LongHashSet ids = new LongHashSet();
            for (Batch batch : table.rows()) {
                Column column = table.column(batch, Field.ID);
                IntStream.range(0, batch.size()).forEach(row -> ids.add(column.bits(row)));
            }
            return ids;
        });
    }

    private boolean isImplied(String table) {
        return source.table(table).kind() == TableSchema.Kind.IMPLIED_NODES;
    }

    private static TableSchema asStored(TableSchema implied) {
        return new TableSchema(
                implied.name(),
                TableSchema.Kind.NODES,
                implied.labels(),
                false,
                Map.of("id", implied.properties().getOrDefault("id", Type.STORED)),
                false,
                "",
                "",
                false,
                implied.rows());
    }
}
