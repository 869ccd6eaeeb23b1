package org.flinkcypher.api;

import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;

/** Joins Flink SQL to {@link CypherGraph}. Only this class needs Flink's table libraries. */
public final class CypherTables {
    private final StreamTableEnvironment tables;

    public CypherTables(StreamTableEnvironment tables) {
        this.tables = tables;
    }

    public Elements nodes(String label, Table rows) {
        return Elements.nodes(label, changelog(rows));
    }

    public Elements relationships(String type, Table rows) {
        return Elements.relationships(type, changelog(rows));
    }

    /** A query's answer as a table: an updating one for a continuous query. See {@link CypherGraph#run}. */
    public Table run(CypherGraph graph, String name, String cypher, JobOptions options) {
        DataStream<Row> answer = graph.run(name, cypher, options);
        return options.isContinuous() ? tables.fromChangelogStream(answer) : tables.fromDataStream(answer);
    }

    private DataStream<Row> changelog(Table table) {
        ResolvedSchema schema = table.getResolvedSchema();
        List<String> names = schema.getColumnNames();
        TypeInformation<?>[] types =
                schema.getColumnDataTypes().stream().map(ExternalTypeInfo::of).toArray(TypeInformation<?>[]::new);
        DataStream<Row> rows = tables.toChangelogStream(table);
        return rows.map(row -> row, new RowTypeInfo(types, names.toArray(String[]::new)))
                .name("Name columns")
                .setParallelism(rows.getParallelism());
    }
}
