package org.flinkcypher.api;

import com.google.common.base.Preconditions;
import com.google.common.collect.ObjectArrays;
import com.google.common.math.IntMath;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.flinkcypher.cluster.TableTypes;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Fits Cypher's values to SQL's types. Left to itself, Flink would round a decimal that does not fit, or make it null. */
final class SqlValues {
    private static final int NANOSECOND_DIGITS = 9;

    private SqlValues() {}

    static boolean supports(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, BOOLEAN, DECIMAL, TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE -> true;
            case DATE, TIME_WITHOUT_TIME_ZONE, TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> true;
            case ARRAY, ROW -> type.getChildren().stream().allMatch(SqlValues::supports);
            case MAP ->
                ((MapType) type).getKeyType().is(LogicalTypeFamily.CHARACTER_STRING)
                        && supports(((MapType) type).getValueType());
            default -> false;
        };
    }

    /** @throws IllegalArgumentException if the type cannot hold the value */
    static @Nullable Object ofColumn(String column, @Nullable Object value, LogicalType type) {
        try {
            return fit(value, type);
        } catch (IllegalArgumentException | ArithmeticException misfit) {
            throw new IllegalArgumentException("The column '" + column + "' of type " + type + " cannot hold "
                    + ValueText.describe(value) + ". Give it another type, or convert or round the value in the query");
        }
    }

    private static @Nullable Object fit(@Nullable Object value, LogicalType type) {
        if (value == null) {
            Preconditions.checkArgument(type.isNullable());
            return null;
        } else if (type instanceof ArrayType array && value instanceof List<?> items) {
            Object[] fitted = ObjectArrays.newArray(array.getDefaultConversion().getComponentType(), items.size());
            Arrays.setAll(fitted, item -> fit(items.get(item), array.getElementType()));
            return fitted;
        } else if (type instanceof MapType map && value instanceof Map<?, ?> entries) {
            Map<Object, Object> fitted = new LinkedHashMap<>();
            entries.forEach((key, entry) -> fitted.put(key, fit(entry, map.getValueType())));
            return fitted;
        } else if (type instanceof RowType row && value instanceof Map<?, ?> entries) {
            return Row.of(row.getFields().stream()
                    .map(field -> fit(entries.get(field.getName()), field.getType()))
                    .toArray());
        }
        return withPrecision(Objects.requireNonNull(JavaValues.fromCypher(value, type.getDefaultConversion())), type);
    }

    /** A timestamp is cut off as by {@code CAST}, since formats give a column more digits than it declares. */
    private static Object withPrecision(Object value, LogicalType type) {
        if (value instanceof BigDecimal number && type instanceof DecimalType decimal) {
            BigDecimal scaled = number.setScale(decimal.getScale(), RoundingMode.UNNECESSARY);
            Preconditions.checkArgument(scaled.precision() <= decimal.getPrecision());
            return scaled;
        } else if (value instanceof Temporal time && type.is(LogicalTypeFamily.TIMESTAMP)) {
            int unit = IntMath.pow(10, NANOSECOND_DIGITS - TableTypes.precision(type));
            return time.minus(time.get(ChronoField.NANO_OF_SECOND) % unit, ChronoUnit.NANOS);
        }
        return value;
    }
}
