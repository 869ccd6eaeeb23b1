package org.flinkcypher.jobs.table;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.jobs.source.StreamSource;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.FedTables;
import org.jspecify.annotations.Nullable;

/**
 * A table of a Flink connector, as a graph definition gives it.
 *
 * @param table what the definition calls it
 * @param disorder by how many milliseconds a row's time may lag behind those already read
 */
record ConnectorTable(String table, Options options, List<Column> columns, List<String> primaryKey, long disorder)
        implements StreamSource {

    /**
     * @param type in SQL
     * @param metadata the connector's name for it, if it is no part of the row
     */
    record Column(String name, String type, @Nullable String metadata) implements Serializable {}

    /** @param secrets those of the values that no message may show */
    record Options(Map<String, String> values, Set<String> secrets) implements Serializable {
        String hiddenIn(String message) {
            return secrets.stream()
                    .sorted(Comparator.comparing(String::length).reversed())
                    .reduce(message, (text, secret) -> text.replace(secret, "***"));
        }

        @Override
        public String toString() {
            return values.keySet().toString();
        }
    }

    @Override
    public String name() {
        return "table " + table;
    }

    @Override
    public GraphSource feeding(FedTables feed, BadRecords badRecords) {
        return new ConnectorSource(this, feed, badRecords);
    }

    @Override
    public Set<String> decimalColumns() {
        return columns.stream()
                .filter(column -> column.type().matches("(?i)(dec|numeric).*"))
                .map(Column::name)
                .collect(Collectors.toSet());
    }

    List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }
}
