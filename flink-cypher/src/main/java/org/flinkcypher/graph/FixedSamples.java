package org.flinkcypher.graph;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Samples that travel with a job, so that all its parts come to the same plans. */
public record FixedSamples(Map<TableProjection, List<Object>> values) implements Samples, Serializable {
    /** Takes the samples of all known properties and ends now. */
    public static FixedSamples of(GraphSchema schema, Samples source) {
        Map<TableProjection, List<Object>> values = new HashMap<>();
        for (TableSchema table : schema.tables()) {
            Stream.concat(
                            table.kind() == TableSchema.Kind.RELATIONSHIPS
                                    ? Stream.of(Field.START, Field.END)
                                    : Stream.empty(),
                            table.properties().keySet().stream().map(Field::property))
                    .forEach(field -> values.put(
                            new TableProjection(table.name(), List.of(field)),
                            new ArrayList<>(source.of(table.name(), field))));
        }
        return new FixedSamples(values);
    }

    @Override
    public List<Object> of(String table, Field field) {
        return values.getOrDefault(new TableProjection(table, List.of(field)), List.of());
    }
}
