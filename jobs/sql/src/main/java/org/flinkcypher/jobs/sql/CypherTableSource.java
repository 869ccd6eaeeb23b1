package org.flinkcypher.jobs.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.DynamicTableSource.DataStructureConverter;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.flinkcypher.api.QueryOutput;

/**
 * Puts a query's operators, and the readers of its graph's tables, into the job of an SQL statement.
 *
 * @param settings the session's
 */
record CypherTableSource(CypherCatalog catalog, QueryTable query, Configuration settings, ClassLoader classes)
        implements ScanTableSource {

    /** For a query's table that is itself read as part of a graph: the tables whose graphs these are, outermost first. */
    private static final ConfigOption<List<String>> READERS =
            ConfigOptions.key("cypher.internal.readers").stringType().asList().defaultValues();

    /** For such a table, what starts its uids. */
    private static final ConfigOption<String> ENCLOSING =
            ConfigOptions.key("cypher.internal.enclosing").stringType().defaultValue("");

    @Override
    public ChangelogMode getChangelogMode() {
        if (answersOnce()) {
            return ChangelogMode.insertOnly();
        }
        return query.keyFields().length > 0
                ? ChangelogMode.all()
                : ChangelogMode.newBuilder()
                        .addContainedKind(RowKind.INSERT)
                        .addContainedKind(RowKind.DELETE)
                        .build();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        RequiredSettings.check(settings);
        DataStructureConverter converter = context.createDataStructureConverter(query.row());
        TypeInformation<RowData> type = context.createTypeInformation(query.row());
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(
                    ProviderContext provider, StreamExecutionEnvironment statement) {
                String name = unusedName(statement);
                DataStream<Row> answer = answer(name);
                DataStream<RowData> rows = QueryOutput.inOrder(answer)
                        .transform(
                                "Rows of " + query.path().getObjectName(),
                                type,
                                new SqlChangelog(converter, query.keyFields()))
                        .setParallelism(answer.getParallelism());
                statement.addOperator(answer.getTransformation());
                return rows;
            }

            @Override
            public boolean isBounded() {
                return answersOnce();
            }
        };
    }

    @Override
    public DynamicTableSource copy() {
        return new CypherTableSource(catalog, query, settings, classes);
    }

    @Override
    public String asSummaryString() {
        return "Cypher";
    }

    private boolean answersOnce() {
        return query.namesATime() || RequiredSettings.isBatch(settings);
    }

    /**
     * Starts the uids, and so must stay the same from one submission to the next, which the planner's own do not. A table
     * that one statement reads twice, as with two sets of parameters, is numbered.
     */
    private String unusedName(StreamExecutionEnvironment statement) {
        String plain = settings.get(ENCLOSING) + query.path().getFullName();
        Set<String> taken = statement.getTransformations().stream()
                .map(Transformation::getUid)
                .collect(Collectors.toSet());
        String name = plain;
        for (int number = 2; taken.contains(name + "-changelog"); number++) {
            name = plain + "#" + number;
        }
        return name;
    }

    private DataStream<Row> answer(String name) {
        List<String> readers = new ArrayList<>(settings.get(READERS));
        if (readers.contains(query.path().getFullName())) {
            throw new ValidationException("The table " + query.path() + " is part of its own graph");
        }
        readers.add(query.path().getFullName());
        Configuration nested = new Configuration(settings).set(READERS, readers).set(ENCLOSING, name + "/");
        GraphTable graph = catalog.graph(query.path().getDatabaseName(), query.graph());
        return query.run(
                graph.read(catalog.reader(graph.database(), nested, classes), name, answersOnce()),
                name,
                answersOnce());
    }
}
