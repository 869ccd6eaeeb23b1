package org.flinkcypher.benchmark.peer;

import java.io.File;
import java.util.List;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.legacy.table.connector.source.SourceFunctionProvider;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsStatisticReport;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.plan.stats.TableStats;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.RowKind;

/**
 * Feeds Flink SQL in its internal row form, with no conversion and no normalising of the changelog, and tells its planner
 * how large each table is.
 */
public final class SqlConnector implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    static final String NAME = "benchmark";
    static final ConfigOption<String> ROWS =
            ConfigOptions.key("rows").stringType().defaultValue("");
    static final ConfigOption<String> CHANGES =
            ConfigOptions.key("changes").stringType().defaultValue("");

    private static final int BYTES_A_CELL = 6;

    @Override
    public String factoryIdentifier() {
        return NAME;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(ROWS, CHANGES);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        var options = context.getCatalogTable().getOptions();
        return new Source(
                options.getOrDefault(ROWS.key(), ""), options.getOrDefault(CHANGES.key(), ""), textColumns(context));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return new Sink(textColumns(context));
    }

    private static boolean[] textColumns(Context context) {
        List<LogicalType> types =
                context.getPhysicalRowDataType().getLogicalType().getChildren();
        boolean[] text = new boolean[types.size()];
        for (int c = 0; c < text.length; c++) {
            text[c] = types.get(c).is(LogicalTypeRoot.VARCHAR);
        }
        return text;
    }

    private record Source(String rows, String changes, boolean[] text)
            implements ScanTableSource, SupportsStatisticReport {
        @Override
        public ChangelogMode getChangelogMode() {
            return changes.isEmpty()
                    ? ChangelogMode.insertOnly()
                    : ChangelogMode.newBuilder()
                            .addContainedKind(RowKind.INSERT)
                            .addContainedKind(RowKind.DELETE)
                            .build();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return SourceFunctionProvider.of(new SqlRows(rows, changes, text), changes.isEmpty());
        }

        @Override
        public TableStats reportStatistics() {
            return new TableStats(new File(rows).length() / BYTES_A_CELL / text.length);
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return rows;
        }
    }

    private record Sink(boolean[] text) implements DynamicTableSink {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return requested.containsOnly(RowKind.INSERT) ? requested : ChangelogMode.all();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
            return SinkV2Provider.of(new SqlResult(text));
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return NAME;
        }
    }
}
