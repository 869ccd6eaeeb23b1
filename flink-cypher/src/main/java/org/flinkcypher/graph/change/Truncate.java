package org.flinkcypher.graph.change;

/** Deletes every element of a table whose version is older. {@link ChangeBuilder#truncate} makes it. */
public record Truncate(int table, Version version) implements SourceMessage {}
