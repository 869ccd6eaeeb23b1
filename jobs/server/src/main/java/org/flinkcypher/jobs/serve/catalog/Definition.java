package org.flinkcypher.jobs.serve.catalog;

import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.jobs.output.OutputChoice;

/**
 * A continuous query.
 *
 * @param revision that of the catalog in which its text or parameters last changed
 */
public record Definition(String name, String text, Map<String, Object> parameters, long revision, List<Topic> topics) {
    /** @param revision that of the catalog to which it was added */
    public record Topic(OutputChoice choice, long revision) {}

    public QueryRequest request() {
        return QueryRequest.follow(name, text, parameters, revision);
    }

    List<Object> toValue() {
        return List.of(
                name,
                text,
                parameters,
                revision,
                topics.stream()
                        .map(topic -> List.of(
                                topic.choice.place(),
                                topic.choice.key(),
                                topic.choice.alert(),
                                topic.choice.clears(),
                                topic.revision))
                        .toList());
    }

    @SuppressWarnings("unchecked")
    static Definition of(List<Object> parts) {
        return new Definition(
                (String) parts.get(0),
                (String) parts.get(1),
                (Map<String, Object>) parts.get(2),
                (Long) parts.get(3),
                ((List<List<Object>>) parts.get(4))
                        .stream()
                                .map(topic -> new Topic(
                                        new OutputChoice(
                                                (String) topic.get(0),
                                                (List<String>) topic.get(1),
                                                (List<String>) topic.get(2),
                                                (Boolean) topic.get(3)),
                                        (Long) topic.get(4)))
                                .toList());
    }
}
