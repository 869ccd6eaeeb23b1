package org.flinkcypher.plan.rows;

import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.plan.cost.Statistics;

/**
 * What a query is planned for.
 *
 * @param resident whether the graph stands in indexes that all threads can read
 * @param probesKeptGraph whether it runs once over the indexes of a live graph, which so cost it nothing
 * @param fast whether the operators that replace {@code Apply} and enumeration may be used
 */
public record Target(
        Statistics statistics,
        boolean continuous,
        boolean resident,
        boolean probesKeptGraph,
        long every,
        boolean fast) {
    public GraphSchema schema() {
        return statistics.schema();
    }

    public Tables tables() {
        return new Tables(schema());
    }

    /** Whether each table has indexes of all its rows, so that testing a few of those may beat filtering the table. */
    public boolean hasIndexes() {
        return resident || probesKeptGraph;
    }
}
