package org.flinkcypher.benchmark.peer;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/**
 * Runs one SQL query over the follows graph on an embedded Flink cluster. Arguments: the graph's folder, the query, the
 * file of its initial answer or {@link #BATCH}, and any number of Flink settings as key=value.
 */
public final class FlinkSqlPeer {
    public static final String BATCH = "batch";

    private static final Map<String, String> TABLES = Map.of(
            "person", "id BIGINT, name STRING, gender STRING, age BIGINT, PRIMARY KEY (id) NOT ENFORCED",
            "has_interest", "src BIGINT, dst BIGINT, PRIMARY KEY (src, dst) NOT ENFORCED",
            "follows", "src BIGINT, dst BIGINT, PRIMARY KEY (src, dst) NOT ENFORCED");

    private static final Map<String, String> STREAMING_SETTINGS = Map.of(
            "execution.runtime-mode", "streaming",
            "table.exec.mini-batch.enabled", "true",
            "table.exec.mini-batch.allow-latency", "200ms",
            "table.exec.mini-batch.size", "5000",
            "table.optimizer.agg-phase-strategy", "TWO_PHASE",
            "restart-strategy.type", "none");

    private static final Map<String, String> BATCH_SETTINGS =
            Map.of("execution.runtime-mode", "batch", "taskmanager.memory.managed.size", "2g");

    private FlinkSqlPeer() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        boolean batch = arguments[2].equals(BATCH);
        Map<String, String> settings = new HashMap<>(batch ? BATCH_SETTINGS : STREAMING_SETTINGS);
        settings.putAll(Map.of(
                "pipeline.object-reuse", "true",
                "taskmanager.memory.network.min", "256m",
                "taskmanager.memory.network.max", "256m",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1"));
        for (String setting : List.of(arguments).subList(3, arguments.length)) {
            settings.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        TableEnvironment environment = TableEnvironment.create(EnvironmentSettings.newInstance()
                .withConfiguration(Configuration.fromMap(settings))
                .build());
        TABLES.forEach((name, columns) -> {
            Map<String, Object> options = new HashMap<>(Map.of("connector", SqlConnector.NAME));
            options.put(SqlConnector.ROWS.key(), folder.resolve(name + ".csv"));
            if (!batch && name.equals("follows")) {
                options.put(SqlConnector.CHANGES.key(), folder.resolve("follows_changes.csv"));
            }
            environment.executeSql("CREATE TABLE " + name + " (" + columns + ") WITH (" + quoted(options) + ")");
        });
        Table result = environment.sqlQuery(arguments[1]);
        SqlResult.begin(result.getResolvedSchema().getColumnNames());
        if (!batch) {
            SqlResult.releaseChangesAt(Files.readAllLines(Path.of(arguments[2])));
        }
        result.executeInsert(TableDescriptor.forConnector(SqlConnector.NAME).build())
                .await();
        Runtime.getRuntime().halt(0);
    }

    private static String quoted(Map<String, Object> options) {
        return options.entrySet().stream()
                .map(option -> "'" + option.getKey() + "' = '"
                        + option.getValue().toString().replace("'", "''") + "'")
                .collect(Collectors.joining(", "));
    }
}
