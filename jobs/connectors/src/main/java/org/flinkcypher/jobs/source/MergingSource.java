package org.flinkcypher.jobs.source;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.api.GraphSource;

/** A source that is read together with all others of its class, as the topics of a database are. */
public interface MergingSource extends GraphSource {
    /** One source for this one and a later one of the same class. */
    MergingSource with(MergingSource later);

    /** The sources, in which those that merge stand as one, in the place of the first. */
    static List<GraphSource> merged(List<GraphSource> sources) {
        Map<Object, GraphSource> merged = new LinkedHashMap<>();
        for (int place = 0; place < sources.size(); place++) {
            GraphSource source = sources.get(place);
            merged.merge(
                    source instanceof MergingSource ? source.getClass() : place,
                    source,
                    (first, later) -> ((MergingSource) first).with((MergingSource) later));
        }
        return List.copyOf(merged.values());
    }
}
