package org.flinkcypher.api;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/**
 * How a query's columns become the fields of rows.
 *
 * @param fields in the order of the row
 */
record RowLayout(TypeInformation<Row> type, List<Field> fields) implements Serializable {

    /** @param column its place among the query's */
    record Field(int column, Conversion conversion) implements Serializable {}

    interface Conversion extends Serializable {
        /** @throws IllegalArgumentException if the field cannot hold the value */
        @Nullable
        Object apply(@Nullable Object value);
    }

    /** A field for each column. */
    static RowLayout of(List<String> columns, List<TypeInformation<?>> types) {
        if (columns.size() != types.size()) {
            throw new IllegalArgumentException("Got " + types.size() + " types for the columns " + columns);
        }
        List<Field> fields = new ArrayList<>();
        for (TypeInformation<?> type : types) {
            Class<?> javaType = type.getTypeClass();
            fields.add(new Field(fields.size(), value -> JavaValues.fromCypher(value, javaType)));
        }
        return new RowLayout(
                new RowTypeInfo(types.toArray(TypeInformation<?>[]::new), columns.toArray(String[]::new)), fields);
    }

    Row row(Batch rows, int index, RowKind kind) {
        Row row = Row.withPositions(kind, fields.size());
        try {
            for (int position = 0; position < fields.size(); position++) {
                Field field = fields.get(position);
                row.setField(
                        position,
                        field.conversion().apply(rows.column(field.column()).get(index)));
            }
        } catch (IllegalArgumentException misfit) {
            // A restart would come to the same row.
            throw Tasks.withoutRestart(misfit);
        }
        return row;
    }
}
