package org.flinkcypher.jobs.source.cell;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.definition.ColumnType.Scalar;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.Equality;
import org.jspecify.annotations.Nullable;

/**
 * Gives a cell its column's type. A value that does not fit is bad data, never null.
 *
 * @param type null for a CSV column of which no value was known in advance: each cell then has its own type
 * @param declared whether the definition gives the type
 */
public record Conversion(@Nullable ColumnType type, Notation notation, boolean declared) implements Serializable {
    public static final Conversion BY_VALUE = new Conversion(null, Notation.UNKNOWN, false);

    public static Conversion declared(ColumnType type) {
        return new Conversion(type, Notation.UNKNOWN, true);
    }

    public Conversion under(CsvOptions options) {
        return new Conversion(type, notation.under(options), declared);
    }

    public boolean keepsIntegers() {
        return type == null || (!type.list() && (type.scalar() == Scalar.INTEGER || type.scalar() == Scalar.NUMBER));
    }

    public @Nullable Object apply(Object cell) {
        if (type == null) {
            return NullMarkers.isOne(cell) ? null : cell instanceof String text ? byValue(text) : cell;
        }
        if (!type.list()) {
            return scalar(type.scalar(), cell);
        }
        if (type.scalar() != Scalar.STRING && NullMarkers.isOne(cell)) {
            return null;
        }
        List<?> items = cell instanceof List<?> list ? list : cell instanceof String text ? split(text) : List.of(cell);
        List<Object> values = new ArrayList<>(items.size());
        for (Object item : items) {
            values.add(item == null ? null : scalar(type.scalar(), item));
        }
        return values;
    }

    /** The items of a list cell. */
    public static List<String> split(String text) {
        List<String> items = new ArrayList<>();
        for (String item : text.split(";")) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        return items;
    }

    private Object byValue(String cell) {
        String text = cell.strip();
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Boolean.valueOf(text);
        }
        Object value = Numbers.isNotFinite(text) ? null : notation.number(text, false);
        value = value == null ? notation.date(text) : value;
        return value == null ? cell : value instanceof LocalDateTime local ? local.atZone(ZoneOffset.UTC) : value;
    }

    private @Nullable Object scalar(Scalar scalar, Object cell) {
        if (scalar != Scalar.STRING && cell instanceof String text && (text.isBlank() || NullMarkers.isOne(text))) {
            return null;
        }
        Object value = cell instanceof List<?> || cell instanceof Map<?, ?> ? null : fit(scalar, cell);
        if (value == null) {
            throw new BadDataException(BadDataException.quote(cell) + " is not of the type " + scalar
                    + (declared ? "" : ", as the column's earlier values are. Give the column a type under 'types'"));
        }
        return value;
    }

    private @Nullable Object fit(Scalar scalar, Object cell) {
        return switch (scalar) {
            case STRING -> cell instanceof BigDecimal number ? number.toPlainString() : cell.toString();
            case INTEGER -> whole(number(cell));
            case FLOAT -> {
                Number number = number(cell);
                // A followed folder may bring a value with more digits than those that made its column a float.
                yield number == null || (number instanceof BigDecimal && !declared)
                        ? number
                        : (Object) number.doubleValue();
            }
            case DECIMAL -> decimal(cell);
            case NUMBER ->
                Decimals.narrowed(cell) instanceof BigDecimal number
                        ? DecimalCells.floatUnlessLossy(number)
                        : number(cell);
            case BOOLEAN -> truth(cell.toString().strip().toLowerCase(Locale.ROOT));
            case DATE -> day(Decimals.narrowed(cell) instanceof Long digits ? compactDate(digits) : temporal(cell));
            case DATETIME -> moment(cell);
            case LOCALDATETIME -> {
                ZonedDateTime moment = moment(cell);
                yield moment == null ? null : moment.toLocalDateTime();
            }
            case TIME -> {
                Object time = clock(cell);
                yield time instanceof LocalTime local
                        ? local.atOffset(ZoneOffset.UTC)
                        : time instanceof OffsetTime ? time : null;
            }
            case LOCALTIME -> clock(cell) instanceof LocalTime local ? local : null;
            case DURATION ->
                cell instanceof DurationValue
                        ? cell
                        : Times.duration(cell.toString().strip());
        };
    }

    private @Nullable Number number(Object cell) {
        return Decimals.narrowed(cell) instanceof Number number
                ? number
                : notation.number(cell.toString().strip(), true);
    }

    private @Nullable Number decimal(Object cell) {
        if (cell instanceof Number number) {
            return Decimals.isFinite(number) ? Decimals.of(number) : number;
        }
        return notation.exactNumber(cell.toString().strip());
    }

    private static @Nullable Long whole(@Nullable Number number) {
        if (number instanceof Double real) {
            return Math.abs(real) < 0x1p53 && real == Math.rint(real) ? real.longValue() : null;
        }
        return Equality.canonical(number) instanceof Long integer ? integer : null;
    }

    private static @Nullable Boolean truth(String text) {
        return switch (text) {
            case "true", "t", "yes", "y", "on", "1" -> true;
            case "false", "f", "no", "n", "off", "0" -> false;
            default -> null;
        };
    }

    private @Nullable Object temporal(Object cell) {
        return cell instanceof String text ? notation.date(text.strip()) : cell;
    }

    private static @Nullable Object clock(Object cell) {
        return cell instanceof String text ? Times.time(text.strip()) : cell;
    }

    private @Nullable ZonedDateTime moment(Object cell) {
        return Decimals.narrowed(cell) instanceof Long millis
                ? Instant.ofEpochMilli(millis).atZone(ZoneOffset.UTC)
                : Times.zoned(temporal(cell));
    }

    private static @Nullable Temporal compactDate(long digits) {
        return Times.date(digits / 10_000 + "-" + digits / 100 % 100 + "-" + digits % 100, null);
    }

    /** Spreadsheets write a date as its midnight. */
    private static @Nullable LocalDate day(@Nullable Object value) {
        ZonedDateTime moment = Times.zoned(value);
        return moment != null && moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? moment.toLocalDate() : null;
    }
}
