package org.flinkcypher.graph.change;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;

/**
 * What a job wants of one source.
 *
 * @param bounded whether the source must stop at its present end, as for a batch query
 * @param tables those of the source's tables that the job reads, by name
 */
public record SourceRequest(GraphSchema schema, boolean bounded, Map<String, Table> tables) implements Serializable {

    /**
     * @param index the table's place among those that the job reads
     * @param source this source's place among the table's sources, which decides ties in time
     */
    public record Table(int index, int source, TableProjection projection, TableSettings settings)
            implements Serializable {}

    public boolean reads(String table) {
        return tables.containsKey(table);
    }

    public Table table(String name) {
        Table table = tables.get(name);
        if (table == null) {
            throw new IllegalArgumentException("The job does not read the table " + name);
        }
        return table;
    }

    public List<TableProjection> projections() {
        return tables.values().stream().map(Table::projection).toList();
    }

    /** A new builder, for one thread. */
    public ChangeBuilder builder(String table) {
        return new ChangeBuilder(schema, table(table));
    }
}
