package org.flinkcypher.jobs.table;

import com.google.common.base.Throwables;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.Row;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.flinkcypher.api.ChangelogReader;
import org.flinkcypher.api.TableStreams;
import org.flinkcypher.cluster.UserCode;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.Location;
import org.jspecify.annotations.Nullable;

/** Has Flink's planner open a connector's table. */
record Connector(ConnectorTable table, Location at, StreamExecutionEnvironment job) {

    /**
     * @param keyless names a reader that can take no updates, if there is one
     * @param mustEnd whether the job answers once
     */
    DataStream<Row> open(String uid, @Nullable String keyless, boolean mustEnd) {
        Configuration settings = Configuration.fromMap(job.getConfiguration().toMap());
        ClassLoader classes =
                UserCode.classLoader(ConnectorJars.of(settings), Connector.class.getClassLoader(), settings);
        DataStream<Row> rows;
        try (var unused = TemporaryClassLoaderContext.of(classes)) {
            rows = read(
                    settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING), classes, uid, keyless);
            if (mustEnd && !ChangelogReader.isBounded(rows)) {
                rows = readAsItStands(settings, classes, uid, keyless);
            }
        }
        return new DataStream<>(job, rows.getTransformation());
    }

    /** A lake table follows its changes in streaming mode, and ends in batch mode. That mode refuses any changelog. */
    private DataStream<Row> readAsItStands(
            Configuration settings, ClassLoader classes, String uid, @Nullable String keyless) {
        try {
            return read(settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH), classes, uid, keyless);
        } catch (DefinitionException endless) {
            throw new DefinitionException(
                    at,
                    "The " + table.name() + " does not end, so only 'watch' and 'serve' can read it."
                            + " Give it its connector's option for an end, such as scan.bounded.mode");
        }
    }

    private DataStream<Row> read(Configuration settings, ClassLoader classes, String uid, @Nullable String keyless) {
        try {
            TableStreams streams = new TableStreams(settings, classes);
            String path = "`" + table.table().replace("`", "``") + "`";
            streams.tables().createTemporaryTable(path, descriptor(classes));
            return streams.changelog(streams.tables().from(path), uid, keyless);
        } catch (RuntimeException | LinkageError refused) {
            // Without the cause, which lists the options' values.
            throw new DefinitionException(at, "The " + table.name() + " cannot be read: " + reason(refused));
        }
    }

    private TableDescriptor descriptor(ClassLoader classes) {
        Schema.Builder schema = Schema.newBuilder();
        for (ConnectorTable.Column column : table.columns()) {
            DataType type = typeOf(column, classes);
            if (column.metadata() != null) {
                schema.columnByMetadata(column.name(), type, column.metadata(), true);
            } else {
                schema.column(column.name(), table.primaryKey().contains(column.name()) ? type.notNull() : type);
            }
        }
        if (!table.primaryKey().isEmpty()) {
            schema.primaryKey(table.primaryKey());
        }
        Map<String, String> options = table.options().values();
        TableDescriptor.Builder descriptor = TableDescriptor.forConnector(options.get(FactoryUtil.CONNECTOR.key()));
        options.forEach(descriptor::option);
        return descriptor.schema(schema.build()).build();
    }

    private static DataType typeOf(ConnectorTable.Column column, ClassLoader classes) {
        try {
            return DataTypes.of(LogicalTypeParser.parse(column.type(), classes));
        } catch (RuntimeException wrong) {
            throw new IllegalArgumentException(
                    "The column '" + column.name() + "' has '" + column.type() + "', which is no type of Flink SQL");
        }
    }

    /** Flink's own words, on one line. */
    private String reason(Throwable refused) {
        Throwable root = Throwables.getRootCause(refused);
        if (root instanceof ClassNotFoundException || root instanceof LinkageError) {
            return root + ". Name the jar that has this class with --jar";
        }
        String words = table.options()
                .hiddenIn(String.valueOf(root.getMessage()))
                .strip()
                .replaceAll("([:.])\n+", "$1 ")
                .replace("\n\n", ". ")
                .replace("\n", ", ");
        return words.startsWith("Could not find any factory") ? words + ". Name its jar with --jar" : words;
    }
}
