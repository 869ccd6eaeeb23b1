package org.flinkcypher.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.flinkcypher.cluster.TableTypes;
import org.flinkcypher.ir.Type;

/** Chooses and checks the SQL types of an answer's columns. */
final class SqlTypes {
    private SqlTypes() {}

    static DataType rowOf(List<ResultColumn> columns) {
        return DataTypes.ROW(columns.stream()
                .map(column -> DataTypes.FIELD(column.name(), of(column)))
                .toArray(DataTypes.Field[]::new));
    }

    /** Each field of the row takes the column of its name. */
    static RowLayout layout(List<ResultColumn> columns, DataType row) {
        List<String> names = columns.stream().map(ResultColumn::name).toList();
        List<RowLayout.Field> fields = new ArrayList<>();
        for (RowType.RowField field : ((RowType) row.getLogicalType()).getFields()) {
            String name = field.getName();
            LogicalType type = field.getType();
            int column = names.indexOf(name);
            if (column < 0) {
                throw new IllegalArgumentException(
                        "The query returns no column '" + name + "', only " + names + ". Name it with AS.");
            }
            if (!SqlValues.supports(type)) {
                throw new IllegalArgumentException(
                        "The column '" + name + "' cannot have the type " + type + ", for which Cypher has no values");
            }
            if (!mayHold(type, columns.get(column).type())) {
                throw new IllegalArgumentException("The column '" + name + "' is declared " + type
                        + ", but the query gives " + of(columns.get(column)));
            }
            fields.add(new RowLayout.Field(column, value -> SqlValues.ofColumn(name, value, type)));
        }
        // The usual Java classes, whichever the caller's type is bridged to.
        return new RowLayout(TableTypes.ofStream(DataTypes.of(row.getLogicalType())), fields);
    }

    /** A copy of a property keeps the type of its column. An optional match can make any column null. */
    private static DataType of(ResultColumn column) {
        return Optional.<TypeInformation<?>>ofNullable(column.original())
                .flatMap(TableTypes::ofTable)
                .map(DataType::getLogicalType)
                .filter(SqlValues::supports)
                .map(type ->
                        DataTypes.of(TableTypes.withoutTimeAttributes(type)).nullable())
                .orElseGet(() -> of(column.type()));
    }

    private static DataType of(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> DataTypes.BOOLEAN();
            case INTEGER -> DataTypes.BIGINT();
            case FLOAT, NUMBER -> DataTypes.DOUBLE();
            case DECIMAL -> DataTypes.DECIMAL(38, 18);
            case LIST -> DataTypes.ARRAY(of(type.item()));
            default -> DataTypes.STRING();
        };
    }

    /** False only where no value but null could fit. */
    private static boolean mayHold(LogicalType column, Type given) {
        return column.is(LogicalTypeFamily.CHARACTER_STRING)
                || switch (given.kind()) {
                    case ANY, NULL, STORED -> true;
                    case BOOLEAN -> column.is(LogicalTypeRoot.BOOLEAN);
                    case INTEGER, FLOAT, DECIMAL, NUMBER -> column.is(LogicalTypeFamily.NUMERIC);
                    case TEMPORAL -> column.is(LogicalTypeFamily.DATETIME);
                    case LIST -> column instanceof ArrayType array && mayHold(array.getElementType(), given.item());
                    case MAP -> column.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.ROW);
                    case STRING, NODE, RELATIONSHIP, PATH -> false;
                };
    }
}
