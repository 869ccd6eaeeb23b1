package org.flinkcypher.api;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.flinkcypher.cluster.Transformations;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables as streams, for a job that is built elsewhere. It has an environment of its own, so nothing that Flink's
 * planner sets reaches that job.
 */
public final class TableStreams {
    private final StreamExecutionEnvironment environment;
    private final StreamTableEnvironment tables;

    /** @param classes loads the connectors */
    public TableStreams(Configuration settings, ClassLoader classes) {
        Configuration own = new Configuration(settings);
        // A cluster may lock the settings of its jobs, and these are of none.
        own.setString("execution.program-config.enabled", "true");
        environment = new StreamExecutionEnvironment(own, classes);
        tables = StreamTableEnvironment.create(
                environment,
                EnvironmentSettings.newInstance()
                        .withConfiguration(own)
                        .withClassLoader(classes)
                        .build());
    }

    /** Where the tables are declared. */
    public StreamTableEnvironment tables() {
        return tables;
    }

    /**
     * A table's changes, with named columns.
     *
     * @param uid starts the uids of the operators. The planner gives none, and state would then follow the job's shape
     * @param keyless names the reader if that has no key, and so can take no updates
     */
    public DataStream<Row> changelog(Table table, String uid, @Nullable String keyless) {
        DataStream<Row> rows = keyless == null ? tables.toChangelogStream(table) : inserts(table, keyless);
        Multiset<String> kinds = HashMultiset.create();
        rows.getTransformation().getTransitivePredecessors().stream()
                .distinct()
                .filter(step -> Transformations.isOperator(step) && step.getUid() == null)
                .sorted(Comparator.comparingInt(Transformation::getId))
                .forEach(step -> {
                    String kind = kindOf(step);
                    step.setUid(uid + "/" + kind + "-" + kinds.add(kind, 1));
                });
        Transformations.markInputFormatsBounded(rows);
        rows.getTransformation().setOutputType(new TableRowType(table.getResolvedSchema()));
        return rows;
    }

    /** No rows, but a table's columns: enough to check a query without opening a connector. */
    public DataStream<Row> empty(Table table) {
        return environment.fromData(List.<Row>of(), new TableRowType(table.getResolvedSchema()));
    }

    private DataStream<Row> inserts(Table table, String reader) {
        try {
            return tables.toDataStream(table);
        } catch (TableException refused) {
            if (String.valueOf(refused.getMessage()).contains("doesn't support consuming")) {
                throw new IllegalArgumentException(reader + " needs a key, since its table has updates or deletes");
            }
            throw refused;
        }
    }

    /** Such as {@code ChangelogNormalize}, without the number that the planner draws anew each time. */
    private static String kindOf(Transformation<?> step) {
        return step.getInputs().isEmpty() ? "source" : step.getName().replaceFirst("(?s)[\\[(].*", "");
    }
}
