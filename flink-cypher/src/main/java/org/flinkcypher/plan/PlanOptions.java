package org.flinkcypher.plan;

import java.util.Map;
import org.flinkcypher.graph.Samples;

/**
 * What a plan depends on besides its queries and the graph's schema.
 *
 * @param now what the clock reads, in epoch milliseconds, unless the mode is continuous
 * @param every the milliseconds between snapshots, if it is
 * @param fastOperators false to answer everything the general way
 */
public record PlanOptions(
        Mode mode, Map<String, Object> parameters, long now, long every, boolean fastOperators, Samples samples) {
    public PlanOptions(Mode mode, Map<String, Object> parameters, long now, long every, boolean fastOperators) {
        this(mode, parameters, now, every, fastOperators, Samples.NONE);
    }

    public enum Mode {
        /** One snapshot, whose graph streams through the operators. */
        BATCH,
        CONTINUOUS,
        /** One snapshot, whose graph stands in indexes that queries share. */
        RESIDENT
    }
}
