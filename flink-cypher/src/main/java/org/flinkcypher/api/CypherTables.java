package org.flinkcypher.api;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.ObjectArrayTypeInfo;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Joins Flink SQL to {@link CypherGraph}. Only this class needs Flink's table libraries. */
public final class CypherTables {
    private static final int WHOLE_DIGITS = 20;
    private static final int PLACES = 18;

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
        DataStream<Row> answer = withCheckedDecimals(graph.run(name, cypher, options));
        return options.isContinuous() ? tables.fromChangelogStream(answer) : tables.fromDataStream(answer);
    }

    /** Flink SQL takes a {@code BigDecimal} for a DECIMAL(38, 18), and would round one that is not, or make it null. */
    private static DataStream<Row> withCheckedDecimals(DataStream<Row> rows) {
        RowTypeInfo type = (RowTypeInfo) rows.getType();
        if (Arrays.stream(type.getFieldTypes()).noneMatch(CypherTables::holdsDecimals)) {
            return rows;
        }
        return QueryOutput.inOrder(rows)
                .map(
                        row -> {
                            for (int c = 0; c < row.getArity(); c++) {
                                checkDecimals(row.getField(c));
                            }
                            return row;
                        },
                        type)
                .name("Check decimals")
                .setParallelism(rows.getParallelism());
    }

    private static boolean holdsDecimals(TypeInformation<?> type) {
        return type instanceof ObjectArrayTypeInfo<?, ?> array
                ? holdsDecimals(array.getComponentInfo())
                : type.equals(Types.BIG_DEC);
    }

    private static void checkDecimals(@Nullable Object value) {
        if (value instanceof Object[] items) {
            Arrays.stream(items).forEach(CypherTables::checkDecimals);
        } else if (value instanceof BigDecimal number
                && (number.precision() - number.scale() > WHOLE_DIGITS
                        || number.stripTrailingZeros().scale() > PLACES)) {
            throw new IllegalArgumentException("A column of type DECIMAL(38, 18) cannot hold "
                    + ValueText.describe(value) + ". Use round() or toString() in the query");
        }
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
