package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.Snapshots;

/** Several destinations of one job, each for some of its queries. */
public final class Destinations implements Destination {
    private final Map<Destination, Set<String>> queries = new LinkedHashMap<>();

    public void add(Destination destination, List<ResultSchema> results) {
        queries.put(destination, results.stream().map(ResultSchema::name).collect(Collectors.toSet()));
    }

    @Override
    public long neededSnapshot() {
        return queries.keySet().stream()
                .mapToLong(Destination::neededSnapshot)
                .max()
                .orElse(Snapshots.INITIAL);
    }

    @Override
    public void attach(List<QueryOutput> outputs) throws IOException {
        for (Map.Entry<Destination, Set<String>> destination : queries.entrySet()) {
            destination
                    .getKey()
                    .attach(outputs.stream()
                            .filter(output -> destination
                                    .getValue()
                                    .contains(output.schema().name()))
                            .toList());
        }
    }

    @Override
    public void started() {
        queries.keySet().forEach(Destination::started);
    }

    @Override
    public void leftFailing(String query) {
        queries.keySet().forEach(destination -> destination.leftFailing(query));
    }

    @Override
    public void succeeded() throws IOException {
        for (Destination destination : queries.keySet()) {
            destination.succeeded();
        }
    }

    @Override
    public void failed() throws IOException {
        for (Destination destination : queries.keySet()) {
            destination.failed();
        }
    }
}
