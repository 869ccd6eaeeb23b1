package org.flinkcypher.worker;

import org.flinkcypher.dataflow.Dataflow;

/**
 * A plan to be installed over the exported indexes.
 *
 * @param number above all earlier ones
 * @param follows false to give just its first answer
 * @param snapshot that of its first answer: the present one, or one that is held
 * @param mostBytes the state that it may build in all workers together
 */
public record Installation(int number, Dataflow dataflow, boolean follows, long snapshot, long mostBytes) {}
