package org.flinkcypher.graph.change;

/**
 * Says that the input lacks changes which matter only before a time, such as rows that {@code retain} has ended by then.
 * No snapshot before that time is shown any more.
 */
public record Hole(long until) implements SourceMessage {}
