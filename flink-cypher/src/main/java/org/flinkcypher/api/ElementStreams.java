package org.flinkcypher.api;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.flinkcypher.cluster.Transformations;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.ResultTypes;

/** Puts streams of rows together as the tables and sources of a graph. */
record ElementStreams(List<Elements> tables) {

    Graph graph(String job, JobOptions options) {
        if (!options.isContinuous()) {
            // A continuous job goes on taking them for live sources, as its savepoints do.
            tables.forEach(table -> Transformations.markInputFormatsBounded(table.rows()));
        }
        Map<String, TableSchema> schemas = new LinkedHashMap<>();
        Map<String, TableSettings> settings = new HashMap<>();
        List<GraphSource> sources = new ArrayList<>();
        for (Elements table : tables) {
            RowSource source = new RowSource(job, table);
            if (schemas.put(table.name(), table.schema(source.isBounded())) != null) {
                throw new IllegalArgumentException("Two streams are called " + table.name() + ". Unite them first.");
            }
            settings.put(table.name(), table.settings());
            sources.add(source);
        }
        for (Elements table : tables) {
            for (String label : table.endpointLabels()) {
                named(label).ifPresent(table::checkEndsAt);
                if (!schemas.containsKey(label)) {
                    refuseFurtherLabel(table, label, schemas.values());
                    schemas.put(label, implied(label));
                } else if (schemas.get(label).kind() == TableSchema.Kind.RELATIONSHIPS) {
                    throw new IllegalArgumentException(table.name() + " ends at " + label + ", which is no node label");
                }
            }
        }
        return new Graph(new GraphSchema(List.copyOf(schemas.values())), settings, sources, this::signature);
    }

    /** Flink's type of the column that a property is read from. */
    Optional<TypeInformation<?>> typeOf(ResultTypes.Property property) {
        return named(property.table()).flatMap(table -> table.typeOf(property.name()));
    }

    private Optional<Elements> named(String name) {
        return tables.stream().filter(table -> table.name().equals(name)).findAny();
    }

    private Map<String, String> signature(TableProjection projection) {
        return named(projection.table()).map(Elements::signature).orElse(Map.of());
    }

    /** Such an endpoint would imply nodes of its own, beside those that it was meant to name. */
    private static void refuseFurtherLabel(Elements table, String label, Collection<TableSchema> schemas) {
        for (TableSchema nodes : schemas) {
            if (nodes.kind() == TableSchema.Kind.NODES && nodes.labels().contains(label)) {
                throw new IllegalArgumentException(table.name() + " ends at " + label + ", a label of the nodes called "
                        + nodes.name() + ". Give the endpoint that name.");
            }
        }
    }

    private TableSchema implied(String label) {
        boolean integers =
                tables.stream().flatMap(table -> table.keyTypesOf(label)).allMatch(Type.INTEGER::equals);
        return new TableSchema(
                label,
                TableSchema.Kind.IMPLIED_NODES,
                List.of(label),
                false,
                Map.of("id", integers ? Type.INTEGER : Type.STORED),
                false,
                "",
                "",
                true,
                -1);
    }
}
