package org.flinkcypher.jobs.source;

import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.Coverage;

/** A source of topics. In a batch job it emits each partition's {@link Coverage}, which a snapshot notes. */
public interface LogSource extends GraphSource {
    /** The source for a graph whose start covers this much. */
    GraphSource after(TopicsRead start);
}
