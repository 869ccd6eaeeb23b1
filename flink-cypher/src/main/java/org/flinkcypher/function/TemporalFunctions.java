package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.INSTANT;
import static org.flinkcypher.function.Accepts.INTEGER;
import static org.flinkcypher.function.Accepts.MAP;
import static org.flinkcypher.function.Accepts.STRING;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.ValueKind;
import org.flinkcypher.value.ValueText;

/** The functions that make dates, times and durations. The default time zone is UTC. */
final class TemporalFunctions {
    private TemporalFunctions() {}

    static List<ScalarFunction> all() {
        List<ScalarFunction> all = new ArrayList<>();
        Accepts source = INSTANT.or("a string, a map, a date or a time", ValueKind.STRING, ValueKind.MAP);
        for (TemporalKind kind : TemporalKind.values()) {
            all.add(new ScalarFunction(
                            kind.function(),
                            List.of(source, STRING),
                            Type.TEMPORAL,
                            a -> a.length == 1
                                    ? make(kind, a[0])
                                    : TemporalPatterns.parse(
                                            kind, ValueText.of(a[0]), TemporalPatterns.of((String) a[1])))
                    .requiring(1));
            all.add(new ScalarFunction(
                            kind.function() + ".truncate",
                            List.of(STRING, INSTANT, MAP),
                            Type.TEMPORAL,
                            a -> Truncation.truncate(
                                    kind, (String) a[0], (Temporal) a[1], a.length > 2 ? (Map<?, ?>) a[2] : Map.of()))
                    .requiring(2));
        }
        all.add(new ScalarFunction(
                "datetime.fromEpoch",
                List.of(INTEGER, INTEGER),
                Type.TEMPORAL,
                a -> Instant.ofEpochSecond((Long) a[0], (Long) a[1]).atZone(ZoneOffset.UTC)));
        all.add(new ScalarFunction(
                "datetime.fromEpochMillis",
                List.of(INTEGER),
                Type.TEMPORAL,
                a -> Instant.ofEpochMilli((Long) a[0]).atZone(ZoneOffset.UTC)));
        all.add(new ScalarFunction(
                        "duration",
                        List.of(STRING.or("a string or a map", ValueKind.MAP, ValueKind.DURATION), STRING),
                        Type.TEMPORAL,
                        TemporalFunctions::duration)
                .requiring(1));
        all.add(new ScalarFunction(
                        "format",
                        List.of(Accepts.TEMPORAL, STRING),
                        Type.STRING,
                        a -> a.length == 1 ? ValueText.of(a[0]) : TemporalPatterns.format(a[0], (String) a[1]))
                .requiring(1));
        all.add(difference("between", ChronoUnit.MONTHS, ChronoUnit.DAYS, ChronoUnit.SECONDS));
        all.add(difference("inMonths", ChronoUnit.MONTHS));
        all.add(difference("inDays", ChronoUnit.DAYS));
        all.add(difference("inSeconds", ChronoUnit.SECONDS));
        return all;
    }

    private static Object duration(Object[] a) {
        if (a.length > 1) {
            return TemporalPatterns.parseDuration(ValueText.of(a[0]), (String) a[1]);
        }
        return a[0] instanceof String text
                ? Durations.parse(text)
                : a[0] instanceof Map<?, ?> fields ? Durations.of(fields) : a[0];
    }

    private static Temporal make(TemporalKind kind, Object source) {
        if (source instanceof String text) {
            return TemporalParser.parse(kind, text);
        } else if (source instanceof Map<?, ?> fields) {
            return TemporalFields.build(kind, fields);
        }
        return kind.of(TemporalParts.of((Temporal) source));
    }

    private static ScalarFunction difference(String name, ChronoUnit... units) {
        return new ScalarFunction(
                "duration." + name,
                List.of(INSTANT, INSTANT),
                Type.TEMPORAL,
                a -> Durations.between((Temporal) a[0], (Temporal) a[1], List.of(units)));
    }
}
