package org.flinkcypher.api;

import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Joins Flink SQL to {@link CypherGraph}. Only this class and {@link TableStreams} need Flink's table libraries. */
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

    /**
     * A query's answer as a table: an updating one for a continuous query. A property that is returned as it is keeps
     * the type of its column. See {@link CypherGraph#run}.
     */
    public Table run(CypherGraph graph, String name, String cypher, JobOptions options) {
        return table(
                graph.run(name, cypher, options, columns -> SqlTypes.layout(columns, SqlTypes.rowOf(columns))),
                options);
    }

    /** The same with chosen columns: the fields of a {@code ROW} type, which the query must return under their names. */
    public Table run(CypherGraph graph, String name, String cypher, JobOptions options, DataType row) {
        return table(rows(graph, name, cypher, options, row), options);
    }

    /** The rows of that table, for a table source to emit. */
    public static DataStream<Row> rows(
            CypherGraph graph, String name, String cypher, JobOptions options, DataType row) {
        return graph.run(name, cypher, options, columns -> SqlTypes.layout(columns, row));
    }

    /**
     * Checks a query as {@code run} does, but adds nothing to the job.
     *
     * @param row the chosen columns, or null for the query's own
     * @return the {@code ROW} type of its table
     */
    public static DataType check(
            CypherGraph graph, String name, String cypher, JobOptions options, @Nullable DataType row) {
        List<ResultColumn> columns = graph.columns(name, cypher, options);
        DataType checked = row == null ? SqlTypes.rowOf(columns) : row;
        SqlTypes.layout(columns, checked);
        return checked;
    }

    private Table table(DataStream<Row> answer, JobOptions options) {
        return options.isContinuous() ? tables.fromChangelogStream(answer) : tables.fromDataStream(answer);
    }

    private DataStream<Row> changelog(Table table) {
        DataStream<Row> rows = tables.toChangelogStream(table);
        return rows.map(row -> row, new TableRowType(table.getResolvedSchema()))
                .name("Name columns")
                .setParallelism(rows.getParallelism());
    }
}
