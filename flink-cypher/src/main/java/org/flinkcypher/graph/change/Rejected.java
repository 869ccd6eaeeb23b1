package org.flinkcypher.graph.change;

/**
 * A report on a record that could not be read. It travels with the changes, so that checkpoints cover it. Whoever asked a
 * source for such reports takes them out of its stream.
 */
public record Rejected(String report) implements SourceMessage {}
