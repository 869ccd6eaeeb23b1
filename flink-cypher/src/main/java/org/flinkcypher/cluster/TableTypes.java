package org.flinkcypher.cluster;

import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.DataTypeQueryable;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.apache.flink.table.types.utils.TypeConversions;

/** Converts between the types of streams and of tables. It needs Flink's table libraries. */
public final class TableTypes {
    private TableTypes() {}

    /** For the Java class that the type is bridged to. */
    public static <T> TypeInformation<T> ofStream(DataType type) {
        return ExternalTypeInfo.of(type);
    }

    public static Optional<DataType> ofTable(TypeInformation<?> type) {
        return type instanceof DataTypeQueryable ofTable
                ? Optional.of(ofTable.getDataType())
                : TypeConversions.fromClassToDataType(type.getTypeClass());
    }

    public static LogicalType withoutTimeAttributes(LogicalType type) {
        return LogicalTypeUtils.removeTimeAttributes(type);
    }

    public static int precision(LogicalType type) {
        return LogicalTypeChecks.getPrecision(type);
    }
}
