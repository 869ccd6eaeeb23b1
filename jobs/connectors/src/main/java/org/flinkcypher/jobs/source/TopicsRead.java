package org.flinkcypher.jobs.source;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.graph.change.Coverage;

/**
 * What a snapshot holds of its topics. The names of its components are those in the stored JSON.
 *
 * @param readAt the wall time at which its job began
 */
public record TopicsRead(long readAt, List<Coverage> partitions) implements Serializable {
    public static final TopicsRead NONE = new TopicsRead(0, List.of());

    public TopicsRead {
        partitions = List.copyOf(partitions);
    }
}
