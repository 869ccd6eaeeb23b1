package org.flinkcypher.function;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The temporal values that a text may stand for. */
public final class IsoText {
    /** A date may also be a date-time, zoned or local. */
    public static final int MOST_READINGS = 3;

    /** Only the extended forms, since 2024 or 1015 is more likely something else. */
    private static final Pattern START = Pattern.compile("\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d|-?PT?\\d");

    private static final List<TemporalKind> MOST_EXACT_FIRST = List.of(
            TemporalKind.DATE,
            TemporalKind.DATE_TIME,
            TemporalKind.LOCAL_DATE_TIME,
            TemporalKind.LOCAL_TIME,
            TemporalKind.TIME);

    /** Parameters that come from bindings are read again for each row that they meet. */
    private static final LoadingCache<String, List<Object>> RECENT = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .build(CacheLoader.from(text -> parse(text).toList()));

    private IsoText() {}

    /** One for each type that can read it, the likeliest first. */
    public static List<Object> readings(String text) {
        return looksIso(text) ? RECENT.getUnchecked(text) : List.of();
    }

    /** As {@link org.flinkcypher.ir.Operation#READING}. */
    static @Nullable Object reading(@Nullable Object value, int rank) {
        if (value instanceof List<?> items) {
            return items.stream()
                    .map(item -> item instanceof String ? reading(item, rank) : item)
                    .toList();
        }
        List<Object> readings = value instanceof String text ? readings(text) : List.of();
        return rank < readings.size() ? readings.get(rank) : value;
    }

    /** All readings of a text have one date or, without any, one time of day. */
    static Object key(Object value) {
        Object read = value instanceof String text && looksIso(text)
                ? parse(text).findFirst().orElse(text)
                : value;
        if (!(read instanceof Temporal time)) {
            return read;
        }
        return time.isSupported(ChronoField.EPOCH_DAY) ? LocalDate.from(time) : LocalTime.from(time);
    }

    private static boolean looksIso(String text) {
        return START.matcher(text).lookingAt();
    }

    private static Stream<Object> parse(String text) {
        if (text.contains("P") && !Character.isDigit(text.charAt(0))) {
            return attempt(() -> Durations.parse(text));
        }
        return MOST_EXACT_FIRST.stream()
                .filter(kind -> kind.hasDate == (text.charAt(2) != ':'))
                .flatMap(kind -> attempt(() -> TemporalParser.parse(kind, text)));
    }

    private static Stream<Object> attempt(Supplier<Object> reading) {
        try {
            return Stream.of(reading.get());
        } catch (DateTimeException | ArithmeticException otherType) {
            return Stream.empty();
        }
    }
}
