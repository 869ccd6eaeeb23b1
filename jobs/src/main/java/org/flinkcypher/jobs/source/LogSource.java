package org.flinkcypher.jobs.source;

import java.util.Map;
import org.flinkcypher.api.GraphSource;

/** A source of topics, of which a snapshot notes how far it has read them. Ends are offsets, by topic id and partition. */
public interface LogSource extends GraphSource {
    /** Where the partitions end for a batch job. */
    Map<String, Long> ends();

    /** The source for a graph whose start has read up to these ends. */
    GraphSource after(Map<String, Long> ends);
}
