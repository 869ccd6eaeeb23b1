package org.flinkcypher.jobs.columnar;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.DecimalCells;
import org.flinkcypher.value.DurationValue;
import org.jspecify.annotations.Nullable;

/** What Arrow's types mean in Cypher. */
final class ArrowCells {
    private ArrowCells() {}

    /** Gives the values of one vector. */
    interface Reader {
        @Nullable
        Object read(int index);
    }

    static Type typeOf(Field field) {
        return switch (field.getType().getTypeID()) {
            case Bool -> Type.BOOLEAN;
            case Int -> NarrowDecimals.standsForOne(field) ? Type.DECIMAL : Type.INTEGER;
            case FloatingPoint -> Type.FLOAT;
            case Decimal -> Type.DECIMAL;
            case Utf8, LargeUtf8, Utf8View -> Type.STRING;

            case List, LargeList, FixedSizeList ->
                Cells.listType(typeOf(field.getChildren().get(0)));
            default -> Type.STORED;
        };
    }

    static Reader reader(FieldVector vector, DictionaryProvider dictionaries) {
        if (vector instanceof RunEndEncodedVector runs) {
            Reader values = reader(runs.getValuesVector(), dictionaries);
            return index -> values.read(runs.getPhysicalIndex(index));
        }
        Reader present = readerOfPresent(vector, dictionaries);
        Reader stored = index -> vector.isNull(index) ? null : present.read(index);
        return NarrowDecimals.standsForOne(vector.getField())
                ? NarrowDecimals.reader(vector.getField(), stored)
                : stored;
    }

    private static Reader readerOfPresent(FieldVector vector, DictionaryProvider dictionaries) {
        DictionaryEncoding encoding = vector.getField().getDictionary();
        if (encoding != null && vector instanceof BaseIntVector codes) {
            Reader values = reader(dictionaries.lookup(encoding.getId()).getVector(), dictionaries);
            return index -> values.read(Math.toIntExact(codes.getValueAsLong(index)));
        }
        if (vector instanceof ExtensionTypeVector<?> extension) {
            return isUuid(vector.getField())
                    ? index -> String.valueOf(extension.getObject(index))
                    : reader(extension.getUnderlyingVector(), dictionaries);
        }
        ArrowType type = vector.getField().getType();
        return switch (type.getTypeID()) {
            case Bool, Null -> vector::getObject;
            case Int ->
                vector instanceof UInt8Vector unsigned
                        ? index -> Cells.unsigned(unsigned.get(index))
                        : ((BaseIntVector) vector)::getValueAsLong;
            case FloatingPoint -> ((FloatingPointVector) vector)::getValueAsDouble;
            case Decimal -> index -> DecimalCells.checked((BigDecimal) vector.getObject(index));
            case Utf8, LargeUtf8, Utf8View, Binary, LargeBinary, BinaryView ->
                index -> Cells.text(((VariableWidthFieldVector) vector).get(index));
            case FixedSizeBinary -> {
                FixedSizeBinaryVector bytes = (FixedSizeBinaryVector) vector;
                yield isUuid(vector.getField())
                        ? index -> Cells.uuid(bytes.get(index))
                        : index -> Cells.text(bytes.get(index));
            }
            case Date ->
                vector instanceof DateDayVector days
                        ? index -> LocalDate.ofEpochDay(days.get(index))
                        : index -> ((DateMilliVector) vector).getObject(index).toLocalDate();
            case Time -> timeReader(vector, unit(((ArrowType.Time) type).getUnit()));
            case Timestamp -> timestampReader((TimeStampVector) vector, (ArrowType.Timestamp) type);
            case Duration, Interval -> index -> duration(vector.getObject(index));
            case List, LargeList, FixedSizeList, Map -> listReader(vector, dictionaries);
            case Struct -> structReader(vector, dictionaries);
            default ->
                index -> {
                    throw Cells.unsupported(type);
                };
        };
    }

    private static boolean isUuid(Field field) {
        return "arrow.uuid".equals(field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME));
    }

    private static Reader timeReader(FieldVector vector, ChronoUnit unit) {
        return index -> {
            Object stored = vector.getObject(index);
            return stored instanceof LocalDateTime time
                    ? time.toLocalTime()
                    : Cells.timeOfDay(((Number) stored).longValue(), unit);
        };
    }

    private static Reader timestampReader(TimeStampVector vector, ArrowType.Timestamp type) {
        ChronoUnit unit = unit(type.getUnit());
        try {
            ZoneId zone = type.getTimezone() == null || type.getTimezone().isEmpty()
                    ? ZoneOffset.UTC
                    : ZoneId.of(type.getTimezone()).normalized();
            return index -> Cells.timestamp(vector.get(index), unit, zone);
        } catch (DateTimeException e) {
            return index -> {
                throw new BadDataException(
                        "The time zone " + BadDataException.quote(type.getTimezone()) + " is unknown");
            };
        }
    }

    private static ChronoUnit unit(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
        };
    }

    private static DurationValue duration(Object stored) {
        Period days = stored instanceof PeriodDuration both
                ? both.getPeriod()
                : stored instanceof Period period ? period : Period.ZERO;
        Duration time = stored instanceof PeriodDuration both
                ? both.getDuration()
                : stored instanceof Duration exact ? exact : Duration.ZERO;
        return DurationValue.of(days.toTotalMonths(), days.get(ChronoUnit.DAYS), time.getSeconds(), time.getNano());
    }

    private static Reader listReader(FieldVector vector, DictionaryProvider dictionaries) {
        FieldVector child = vector.getChildrenFromFields().get(0);
        if (vector instanceof MapVector map) {
            Reader keys = reader(child.getChildrenFromFields().get(0), dictionaries);
            Reader values = reader(child.getChildrenFromFields().get(1), dictionaries);
            return index -> {
                Map<String, @Nullable Object> entries = new LinkedHashMap<>();
                for (int i = map.getElementStartIndex(index); i < map.getElementEndIndex(index); i++) {
                    entries.put(String.valueOf(keys.read(i)), values.read(i));
                }
                return entries;
            };
        }
        Reader items = reader(child, dictionaries);
        if (vector instanceof LargeListVector large) {
            return index -> range(items, large.getElementStartIndex(index), large.getElementEndIndex(index));
        }
        BaseListVector list = (BaseListVector) vector;
        return index -> range(items, list.getElementStartIndex(index), list.getElementEndIndex(index));
    }

    private static List<@Nullable Object> range(Reader items, long from, long to) {
        List<@Nullable Object> values = new ArrayList<>();
        for (long i = from; i < to; i++) {
            values.add(items.read(Math.toIntExact(i)));
        }
        return values;
    }

    private static Reader structReader(FieldVector vector, DictionaryProvider dictionaries) {
        Map<String, Reader> fields = new LinkedHashMap<>();
        vector.getChildrenFromFields().forEach(child -> fields.put(child.getName(), reader(child, dictionaries)));
        return index -> {
            Map<String, Object> values = new LinkedHashMap<>();
            fields.forEach((name, field) -> values.computeIfAbsent(name, unused -> field.read(index)));
            return values;
        };
    }
}
