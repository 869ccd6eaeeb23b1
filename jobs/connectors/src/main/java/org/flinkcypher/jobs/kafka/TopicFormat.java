package org.flinkcypher.jobs.kafka;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.kafka.format.Columns;
import org.flinkcypher.jobs.kafka.format.DebeziumDecoder;
import org.flinkcypher.jobs.kafka.format.Decoder;
import org.flinkcypher.jobs.kafka.format.JsonDecoder;
import org.flinkcypher.jobs.kafka.format.Neo4jDecoder;
import org.flinkcypher.jobs.kafka.format.Placeholder;
import org.flinkcypher.jobs.kafka.format.RecordParser;
import org.flinkcypher.jobs.source.mapping.FedTables;
import org.jspecify.annotations.Nullable;

/**
 * What a definition says about a topic's records.
 *
 * @param registry null unless they are Avro
 */
record TopicFormat(
        Kind kind,
        Map<String, String> encodings,
        String placeholder,
        @Nullable Ids ids,
        @Nullable SchemaRegistry registry)
        implements Serializable {

    enum Kind {
        JSON,
        AVRO,
        DEBEZIUM,
        NEO4J
    }

    enum Ids {
        ELEMENT,
        NUMERIC
    }

    RecordParser parser() {
        return registry == null ? RecordParser.JSON : RecordParser.avro(registry);
    }

    /** Fails where the records could not be read. */
    void checkRegistry() {
        if (registry != null) {
            registry.check();
        }
    }

    Decoder decoder(String topic, FedTables feed) {
        List<String> keyColumns = feed.isElementLog()
                ? List.of("type", "id")
                : feed.definitions().stream()
                        .flatMap(table -> table.key().stream())
                        .distinct()
                        .toList();
        List<String> decimalColumns = declaredAs(feed, ColumnType.Scalar.DECIMAL);
        return switch (kind) {
            case JSON, AVRO -> new JsonDecoder(keyColumns, decimalColumns, new Placeholder(placeholder), parser());
            case DEBEZIUM -> {
                require(!feed.isElementLog(), topic, "holds a table's rows, so it cannot stand under 'elements'");
                yield new DebeziumDecoder(
                        encodings,
                        placeholder,
                        new Columns(
                                keyColumns,
                                declaredAs(feed, ColumnType.Scalar.DATETIME, ColumnType.Scalar.LOCALDATETIME),
                                decimalColumns,
                                ignoredColumns(feed)),
                        parser());
            }
            case NEO4J -> {
                require(feed.definitions().isEmpty(), topic, "holds a whole graph, so it must stand under 'elements'");
                require(
                        ids != null || feed.isWholeLog(),
                        topic,
                        "shares its graph with another source, so say how that names elements:"
                                + " 'ids: numeric' for an APOC export, or 'ids: element'");
                yield new Neo4jDecoder(ids == Ids.NUMERIC);
            }
        };
    }

    private static List<String> declaredAs(FedTables feed, ColumnType.Scalar... types) {
        return feed.definitions().stream()
                .flatMap(table -> table.types().entrySet().stream())
                .filter(column -> List.of(types).contains(column.getValue().scalar()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static List<String> ignoredColumns(FedTables feed) {
        List<String> ignored = new ArrayList<>(feed.definitions().get(0).ignored());
        for (TableDefinition table : feed.definitions()) {
            ignored.retainAll(table.ignored());
            ignored.removeAll(table.requiredColumns());
            ignored.removeAll(
                    Arrays.asList(table.timing().time(), table.timing().op(), table.labelColumn()));
        }
        return ignored;
    }

    private static void require(boolean holds, String topic, String problem) {
        if (!holds) {
            throw new DefinitionException("The topic " + topic + " " + problem);
        }
    }
}
