package org.flinkcypher.plan.translate;

import org.flinkcypher.graph.GraphSchema;

/**
 * What a query is planned for.
 *
 * @param resident whether the graph stands in indexes that all threads can read
 * @param fast whether the operators that replace {@code Apply} and enumeration may be used
 */
public record Target(GraphSchema schema, boolean continuous, boolean resident, long every, boolean fast) {}
