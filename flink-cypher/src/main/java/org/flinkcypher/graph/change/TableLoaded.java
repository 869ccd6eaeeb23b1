package org.flinkcypher.graph.change;

/**
 * Says that this subtask of a source has emitted all its rows of a table that belong to the first snapshot: those
 * without a time in a continuous job, and all of them in a batch job. It is optional. Where node tables are loaded
 * first, relationships stream through the plan and are not buffered.
 */
public record TableLoaded(int table) implements SourceMessage {}
