package org.flinkcypher.plan.rows;

import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.plan.cost.Statistics;

/**
 * What a query is planned for.
 *
 * @param resident whether the graph stands in indexes that all threads can read
 * @param fast whether the operators that replace {@code Apply} and enumeration may be used
 */
public record Target(Statistics statistics, boolean continuous, boolean resident, long every, boolean fast) {
    public GraphSchema schema() {
        return statistics.schema();
    }

    public Tables tables() {
        return new Tables(schema());
    }
}
