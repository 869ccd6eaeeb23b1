package org.flinkcypher.graph.change;

/**
 * What one subtask had emitted for a query at the checkpoint from which it was restored. An output compares this with
 * what it holds.
 *
 * @param continues false for a query that is new to the job, whose whole answer is about to go out
 * @param hasRows whether its changes up to the checkpoint add up to any row
 * @param frontier the last snapshot that had closed
 * @param unrecorded whether the checkpoint is of release 0.1.0, whose outputs kept no record
 */
public record Resumption(boolean continues, boolean hasRows, long frontier, boolean unrecorded) {}
