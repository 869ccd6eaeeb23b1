package org.flinkcypher.graph;

import java.util.List;

/** Some rows of each table, from which the planner judges how selective a condition is and how skewed degrees are. */
@FunctionalInterface
public interface Samples {
    /** For tables whose rows are yet to come. */
    Samples NONE = (table, field) -> List.of();

    int ROWS = 4096;

    /**
     * A property's values, or anything that tells the nodes at one end apart, in about {@link #ROWS} rows that are the
     * same for all fields. It may hold nulls, and is empty where nothing is known.
     */
    List<Object> of(String table, Field field);
}
