package org.flinkcypher.graph.live;

import java.util.function.Supplier;

/**
 * What a followed query has done and keeps, in all workers together. They report about twice a second.
 *
 * @param plan gives the text of {@code explain}, with the rows and time of each operator so far
 */
public record QueryFigures(long lagMillis, long workMillis, long stateBytes, Supplier<String> plan) {}
