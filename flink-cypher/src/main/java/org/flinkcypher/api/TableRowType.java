package org.flinkcypher.api;

import com.google.common.primitives.Primitives;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.DataType;
import org.flinkcypher.cluster.TableTypes;

/**
 * The type of a table's rows in a stream. It remembers the columns' SQL types, but gives plain values Flink's plain
 * serializers: that of an SQL type converts a value twice for each copy between two chained operators.
 */
final class TableRowType extends RowTypeInfo {
    private static final long serialVersionUID = 1L;
    private static final List<TypeInformation<?>> PLAIN = List.of(
            Types.BOOLEAN,
            Types.INT,
            Types.LONG,
            Types.DOUBLE,
            Types.BIG_DEC,
            Types.STRING,
            Types.LOCAL_DATE,
            Types.LOCAL_DATE_TIME,
            Types.INSTANT);

    private final List<DataType> columns;

    TableRowType(ResolvedSchema schema) {
        super(
                schema.getColumnDataTypes().stream().map(TableRowType::plain).toArray(TypeInformation<?>[]::new),
                schema.getColumnNames().toArray(String[]::new));
        columns = List.copyOf(schema.getColumnDataTypes());
    }

    TypeInformation<?> declaredTypeAt(int column) {
        return TableTypes.ofStream(columns.get(column));
    }

    private static TypeInformation<?> plain(DataType column) {
        Class<?> javaType = Primitives.wrap(column.getConversionClass());
        return PLAIN.stream()
                .filter(type -> type.getTypeClass() == javaType)
                .findFirst()
                .orElseGet(() -> TableTypes.ofStream(column));
    }
}
