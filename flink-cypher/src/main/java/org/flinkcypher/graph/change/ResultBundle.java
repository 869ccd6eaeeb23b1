package org.flinkcypher.graph.change;

import java.util.List;

/** Messages of several queries that travel together. Those of one query are in their order. */
public record ResultBundle(List<Part> parts) {
    public record Part(String query, ResultMessage message) {}
}
