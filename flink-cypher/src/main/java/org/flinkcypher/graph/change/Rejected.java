package org.flinkcypher.graph.change;

/**
 * A report on a record that could not be read. It travels with the changes, so that checkpoints cover it. The store
 * passes it over.
 */
public record Rejected(String report) implements SourceMessage {}
