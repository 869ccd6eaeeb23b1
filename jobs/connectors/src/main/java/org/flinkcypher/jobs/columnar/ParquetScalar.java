package org.flinkcypher.jobs.columnar;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.arrow.memory.util.Float16;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.DecimalCells;
import org.flinkcypher.value.DurationValue;
import org.jspecify.annotations.Nullable;

/**
 * What one of Parquet's primitive types means in Cypher.
 *
 * @param fromInteger null where the integer stands for itself
 */
record ParquetScalar(Type type, @Nullable LongFunction<Object> fromInteger, Function<byte[], Object> fromBytes) {
    static ParquetScalar of(PrimitiveType stored) {
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return new ParquetScalar(
                    Type.DECIMAL,
                    digits -> DecimalCells.checked(BigDecimal.valueOf(digits, decimal.getScale())),
                    digits -> DecimalCells.checked(new BigDecimal(new BigInteger(digits), decimal.getScale())));
        }
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> ofBytes(Type.BOOLEAN, Cells::text);
            case FLOAT, DOUBLE -> ofBytes(Type.FLOAT, Cells::text);
            case INT32, INT64 -> ofInteger(stored.getPrimitiveTypeName(), meaning);
            case INT96 -> ofBytes(Type.STORED, ParquetScalar::legacyTimestamp);
            case BINARY, FIXED_LEN_BYTE_ARRAY -> {
                if (meaning instanceof IntervalLogicalTypeAnnotation) {
                    yield ofBytes(Type.STORED, ParquetScalar::interval);
                }
                if (meaning instanceof Float16LogicalTypeAnnotation) {
                    yield ofBytes(Type.FLOAT, bytes ->
                            (double) Float16.toFloat(littleEndian(bytes).getShort()));
                }
                yield ofBytes(Type.STRING, meaning instanceof UUIDLogicalTypeAnnotation ? Cells::uuid : Cells::text);
            }
        };
    }

    Converter converter(ParquetConverters.Target target) {
        return new PrimitiveConverter() {
            @Override
            public void addBoolean(boolean value) {
                target.set(value);
            }

            @Override
            public void addFloat(float value) {
                target.set((double) value);
            }

            @Override
            public void addDouble(double value) {
                target.set(value);
            }

            @Override
            public void addInt(int value) {
                addLong(value);
            }

            @Override
            public void addLong(long value) {
                try {
                    if (fromInteger == null) {
                        target.setLong(value);
                    } else {
                        target.set(fromInteger.apply(value));
                    }
                } catch (BadDataException bad) {
                    target.fail(bad);
                }
            }

            @Override
            public void addBinary(Binary value) {
                try {
                    target.set(fromBytes.apply(value.getBytesUnsafe()));
                } catch (BadDataException bad) {
                    target.fail(bad);
                }
            }
        };
    }

    private static ParquetScalar ofInteger(PrimitiveTypeName width, @Nullable LogicalTypeAnnotation meaning) {
        if (meaning instanceof DateLogicalTypeAnnotation) {
            return ofInteger(Type.STORED, LocalDate::ofEpochDay);
        }
        if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
            ChronoUnit unit = ChronoUnit.valueOf(timestamp.getUnit().name());
            return ofInteger(Type.STORED, count -> Cells.timestamp(count, unit, ZoneOffset.UTC));
        }
        if (meaning instanceof TimeLogicalTypeAnnotation time) {
            ChronoUnit unit = ChronoUnit.valueOf(time.getUnit().name());
            return ofInteger(Type.STORED, count -> Cells.timeOfDay(count, unit));
        }
        if (meaning instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
            long mask = width == PrimitiveTypeName.INT32 ? 0xFFFF_FFFFL : -1;
            return ofInteger(Type.INTEGER, bits -> Cells.unsigned(bits & mask));
        }
        return ofInteger(Type.INTEGER, null);
    }

    private static ParquetScalar ofInteger(Type type, @Nullable LongFunction<Object> meaning) {
        return new ParquetScalar(type, meaning, Cells::text);
    }

    private static ParquetScalar ofBytes(Type type, Function<byte[], Object> meaning) {
        return new ParquetScalar(type, null, meaning);
    }

    /** Spark's and Hive's form: nanoseconds of the day, then the Julian day. */
    private static Object legacyTimestamp(byte[] bytes) {
        ByteBuffer parts = littleEndian(bytes);
        long nanos = parts.getLong();
        return LocalDate.EPOCH
                .with(JulianFields.JULIAN_DAY, parts.getInt())
                .atStartOfDay(ZoneOffset.UTC)
                .plusNanos(nanos);
    }

    private static Object interval(byte[] bytes) {
        ByteBuffer parts = littleEndian(bytes);
        return DurationValue.of(parts.getInt(), parts.getInt(), 0, Integer.toUnsignedLong(parts.getInt()) * 1_000_000);
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
