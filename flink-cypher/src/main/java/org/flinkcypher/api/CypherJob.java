package org.flinkcypher.api;

import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Planned queries over one graph, ready to be added to a Flink job. */
public final class CypherJob {
    private CypherJob() {}

    /** @param queries their texts by name, in the map's order */
    public static CypherJob plan(Graph graph, Map<String, String> queries, JobOptions options) {
        throw new UnsupportedOperationException();
    }

    public List<ResultSchema> results() {
        throw new UnsupportedOperationException();
    }

    public List<String> warnings() {
        throw new UnsupportedOperationException();
    }

    public String explain() {
        throw new UnsupportedOperationException();
    }

    public String mermaid() {
        throw new UnsupportedOperationException();
    }

    public List<QueryOutput> addTo(StreamExecutionEnvironment environment) {
        throw new UnsupportedOperationException();
    }
}
