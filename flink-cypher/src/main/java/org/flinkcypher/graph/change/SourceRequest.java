package org.flinkcypher.graph.change;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableProjection;

/**
 * What a job wants of one source.
 *
 * @param bounded whether the source must stop at its present end, as for a batch query
 * @param every the milliseconds between snapshots, or 0 in a batch job
 * @param through the time after which a batch job needs no changes, or {@link Snapshots#NEVER}
 * @param tables those of the source's tables that the job reads, by name
 */
public record SourceRequest(GraphSchema schema, boolean bounded, long every, long through, Map<String, Table> tables)
        implements Serializable {
    /** For a source that has no use for the job's times. */
    public SourceRequest(GraphSchema schema, boolean bounded, Map<String, Table> tables) {
        this(schema, bounded, 0, Snapshots.NEVER, tables);
    }

    /**
     * @param index the table's place among those that the job reads
     * @param source the place of this source's first input among the table's inputs, which decides ties in time
     */
    public record Table(int index, int source, TableProjection projection, TableSettings settings, Need need)
            implements Serializable {
        public Table(int index, int source, TableProjection projection, TableSettings settings) {
            this(index, source, projection, settings, Need.ALL_CHANGES);
        }
    }

    /** What a job needs of a source for one table. */
    public enum Need {
        ALL_CHANGES,
        /** Files or a snapshot stand before it among the table's inputs. */
        LATER_CHANGES,
        /** The job keeps no rows of the table. Its changes only move the clock. */
        TIMES
    }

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
