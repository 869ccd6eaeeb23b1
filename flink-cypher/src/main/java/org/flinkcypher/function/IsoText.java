package org.flinkcypher.function;

import java.time.DateTimeException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The temporal values that a text may stand for. */
public final class IsoText {
    /** Only the extended forms, since 2024 or 1015 is more likely something else. */
    private static final Pattern START = Pattern.compile("\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d|-?PT?\\d");

    private static final List<TemporalKind> MOST_EXACT_FIRST = List.of(
            TemporalKind.DATE,
            TemporalKind.DATE_TIME,
            TemporalKind.LOCAL_DATE_TIME,
            TemporalKind.LOCAL_TIME,
            TemporalKind.TIME);

    private IsoText() {}

    /** One for each type that can read it, the likeliest first. */
    public static List<Object> readings(String text) {
        if (!START.matcher(text).lookingAt()) {
            return List.of();
        }
        if (text.contains("P") && !Character.isDigit(text.charAt(0))) {
            return attempt(() -> Durations.parse(text)).toList();
        }
        return MOST_EXACT_FIRST.stream()
                .filter(kind -> kind.hasDate == (text.charAt(2) != ':'))
                .flatMap(kind -> attempt(() -> TemporalParser.parse(kind, text)))
                .toList();
    }

    private static Stream<Object> attempt(Supplier<Object> reading) {
        try {
            return Stream.of(reading.get());
        } catch (DateTimeException | ArithmeticException otherType) {
            return Stream.empty();
        }
    }
}
