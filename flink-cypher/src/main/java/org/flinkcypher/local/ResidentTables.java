package org.flinkcypher.local;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Type;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** A graph's tables in memory, each read when first needed, and made once into the rows that queries see. */
final class ResidentTables {
    private final GraphSchema source;
    private final TableReader reader;
    private final Map<String, Table> loaded = new HashMap<>();
    private final Map<String, Table> visible = new HashMap<>();
    private final Function<TableProjection, List<Batch>> derive;

    private record Table(List<Field> fields, List<Batch> rows) {}

    /** @param derive makes implied nodes, or the relationships that have both their ends, from the {@link #stored} rows */
    ResidentTables(GraphSchema source, TableReader reader, Function<TableProjection, List<Batch>> derive) {
        this.derive = derive;
        this.source = source;
        this.reader = reader;
    }

    /** The schema that queries see, in which implied nodes are a table like any other. */
    GraphSchema schema() {
        return new GraphSchema(
                source.tables().stream()
                        .map(table -> table.kind() == TableSchema.Kind.IMPLIED_NODES ? asStored(table) : table)
                        .toList(),
                source.hints());
    }

    synchronized List<Batch> rows(TableProjection projection) {
        TableSchema schema = source.table(projection.table());
        if (schema.kind() != TableSchema.Kind.RELATIONSHIPS && schema.kind() != TableSchema.Kind.IMPLIED_NODES) {
            return stored(projection);
        }
        Table table = visible.get(schema.name());
        if (table == null) {
            List<Field> fields = schema.kind() == TableSchema.Kind.RELATIONSHIPS
                    ? fields(schema)
                    : List.of(Field.ID, Field.property("id"));
            table = new Table(fields, derive.apply(new TableProjection(schema.name(), fields)));
            visible.put(schema.name(), table);
        }
        return select(table, projection);
    }

    /** As {@link Samples}: rows at even distances. */
    List<Object> sample(String table, Field field) {
        List<Batch> batches = rows(new TableProjection(table, List.of(field)));
        long step = 1 + batches.stream().mapToLong(Batch::size).sum() / Samples.ROWS;
        List<Object> values = new ArrayList<>();
        long next = 0;
        for (Batch batch : batches) {
            for (; next < batch.size(); next += step) {
                values.add(batch.column(0).get((int) next));
            }
            next -= batch.size();
        }
        return values;
    }

    /** The rows as the sources have them. */
    synchronized List<Batch> stored(TableProjection projection) {
        load(List.of(source.table(projection.table())));
        return select(Objects.requireNonNull(loaded.get(projection.table())), projection);
    }

    private static List<Batch> select(Table table, TableProjection projection) {
        int[] columns = projection.fields().stream()
                .mapToInt(field -> table.fields().indexOf(table.fields().contains(field) ? field : Field.PROPERTIES))
                .toArray();
        return table.rows().stream()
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
