package org.flinkcypher.jobs.sql;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.flinkcypher.api.CypherGraph;
import org.flinkcypher.api.CypherLiteral;
import org.flinkcypher.api.CypherTables;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.error.CypherException;
import org.jspecify.annotations.Nullable;

/** The declaration of a table that a Cypher query defines. */
final class QueryTable {
    static final String CONNECTOR = "cypher";

    private static final ConfigOption<String> GRAPH =
            ConfigOptions.key("graph").stringType().noDefaultValue();
    private static final ConfigOption<String> QUERY =
            ConfigOptions.key("query").stringType().noDefaultValue();
    private static final ConfigOption<Duration> EVERY =
            ConfigOptions.key("every").durationType().defaultValue(Duration.ofSeconds(1));
    private static final ConfigOption<String> AS_OF =
            ConfigOptions.key("as-of").stringType().noDefaultValue();
    private static final ConfigOption<Boolean> KEEP_ALL =
            ConfigOptions.key("keep-all").booleanType().defaultValue(false);
    private static final String PARAMETERS = "parameters.";

    static final Set<ConfigOption<?>> REQUIRED = Set.of(GRAPH, QUERY);
    static final Set<ConfigOption<?>> OPTIONAL = Set.of(EVERY, AS_OF, KEEP_ALL);

    private final ObjectPath path;
    private final ResolvedSchema schema;
    private final Configuration options;

    QueryTable(ObjectPath path, ResolvedCatalogTable table) {
        this.path = path;
        schema = table.getResolvedSchema();
        options = Configuration.fromMap(table.getOptions());
        FactoryUtil.validateFactoryOptions(REQUIRED, OPTIONAL, options);
        FactoryUtil.validateUnconsumedKeys(
                CONNECTOR,
                Sets.filter(
                        options.keySet(),
                        key -> !key.startsWith(PARAMETERS) && !key.equals(FactoryUtil.CONNECTOR.key())),
                Sets.union(REQUIRED, OPTIONAL).stream().map(ConfigOption::key).collect(Collectors.toSet()));
    }

    ObjectPath path() {
        return path;
    }

    String graph() {
        return options.get(GRAPH);
    }

    DataType row() {
        return schema.toPhysicalRowDataType();
    }

    /** The places of the primary key's columns in a row. */
    int[] keyFields() {
        return key().stream().mapToInt(DataType.getFieldNames(row())::indexOf).toArray();
    }

    boolean namesATime() {
        return options.contains(AS_OF);
    }

    /** Returns the declared columns, or else the query's own. */
    DataType check(CypherGraph graph) {
        return CypherTables.check(
                graph,
                path.getObjectName(),
                options.get(QUERY),
                jobOptions(namesATime()),
                schema.getColumnCount() == 0 ? null : row());
    }

    /** @param once whether to answer for one snapshot only */
    DataStream<Row> run(CypherGraph graph, String name, boolean once) {
        return CypherTables.rows(graph, name, options.get(QUERY), jobOptions(once), row());
    }

    private List<String> key() {
        return schema.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of());
    }

    private JobOptions jobOptions(boolean once) {
        return (once ? JobOptions.batch(asOf()) : JobOptions.continuous(options.get(EVERY)))
                .withParameters(parameters())
                .withKeepAll(options.get(KEEP_ALL))
                .withKey(key().toArray(String[]::new));
    }

    private long asOf() {
        String time = options.getOptional(AS_OF).orElse("latest");
        try {
            return time.equals("latest")
                    ? JobOptions.LATEST
                    : time.matches("-?\\d{1,18}")
                            ? Long.parseLong(time)
                            : OffsetDateTime.parse(time).toInstant().toEpochMilli();
        } catch (DateTimeParseException unreadable) {
            throw new ValidationException(
                    "'as-of' must be 'latest', epoch milliseconds, or a time such as '2026-03-02T09:30Z', but is '"
                            + time + "'");
        }
    }

    private Map<String, Object> parameters() {
        Map<String, Object> values = new HashMap<>();
        options.toMap().forEach((key, text) -> {
            if (key.startsWith(PARAMETERS)) {
                values.put(key.substring(PARAMETERS.length()), literal(key, text));
            }
        });
        return values;
    }

    private static @Nullable Object literal(String key, String text) {
        try {
            return CypherLiteral.parse(text);
        } catch (CypherException wrong) {
            throw new ValidationException("'" + key
                    + "' must be a Cypher value, such as 7, \"text\" or date(\"2026-03-02\"): " + wrong.getMessage());
        }
    }
}
