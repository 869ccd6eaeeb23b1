package org.flinkcypher.tck;

import java.util.List;
import java.util.Map;

/**
 * One read-only scenario, or one example of a scenario outline.
 *
 * @param id such as {@code Match1[4]} or {@code List11[5]#3}: the feature, the scenario and the example
 * @param setup the statements that build its graph
 */
record Scenario(
        String id, String title, List<String> setup, Map<String, Object> parameters, String query, Expected expected) {

    sealed interface Expected {}

    /** Rows of values in the form of {@link Notation}. An empty result may come without column names. */
    record Rows(List<String> columns, List<List<Object>> rows, boolean ordered, boolean listsAreBags)
            implements Expected {}

    record Failure(Phase phase) implements Expected {}

    enum Phase {
        COMPILE_TIME,
        RUNTIME,
        ANY_TIME
    }

    @Override
    public String toString() {
        return id + " " + title;
    }
}
