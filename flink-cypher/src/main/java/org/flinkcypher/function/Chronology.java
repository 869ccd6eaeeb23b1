package org.flinkcypher.function;

import java.time.LocalDate;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.List;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.ValueKind;

/** {@code IS BEFORE}, {@code IS AFTER} and {@code IS SAME}. Unlike {@code <}, they let no time zone break a tie. */
final class Chronology {
    private Chronology() {}

    static List<ScalarFunction> all() {
        return List.of(
                test("isBefore", a -> areAlike(a) ? (Object) (compare(a[0], a[1]) < 0) : null),
                test("isAfter", a -> areAlike(a) ? (Object) (compare(a[0], a[1]) > 0) : null),
                test("isSameInstant", a -> areAlike(a) && compare(a[0], a[1]) == 0),
                test("isSameRepresentation", a -> areAlike(a) && a[0].equals(a[1])));
    }

    private static ScalarFunction test(String name, ScalarFunction.Body body) {
        return new ScalarFunction(name, List.of(Accepts.ANY, Accepts.ANY), Type.BOOLEAN, body);
    }

    private static boolean areAlike(Object[] operands) {
        return operands[0] instanceof Temporal && ValueKind.of(operands[0]) == ValueKind.of(operands[1]);
    }

    private static int compare(Object left, Object right) {
        return Ordering.ORDER.compare(instant(left), instant(right));
    }

    private static Object instant(Object value) {
        Object dated =
                value instanceof OffsetTime time ? time.atDate(LocalDate.EPOCH).toZonedDateTime() : value;
        return dated instanceof ZonedDateTime time ? time.withZoneSameInstant(ZoneOffset.UTC) : value;
    }
}
