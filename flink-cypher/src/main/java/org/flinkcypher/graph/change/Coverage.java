package org.flinkcypher.graph.change;

import java.io.Serializable;

/**
 * Says, as a batch job ends, how much of a topic's partition its graph covers. A job that goes on from that graph needs
 * the rest.
 *
 * @param partition names it among the partitions of all topics
 * @param firstNeeded the offset of the first record that is not in the graph
 * @param firstUnseen from this offset on, no record is in the graph. Between the two, those up to its time are.
 */
public record Coverage(String partition, long firstNeeded, long firstUnseen) implements SourceMessage, Serializable {}
