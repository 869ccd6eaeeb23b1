package org.flinkcypher.jobs.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Turns the values of both formats into Cypher's. One that has no counterpart is bad data. */
final class Cells {
    private Cells() {}

    static String text(byte[] bytes) {
        if (!Utf8.isWellFormed(bytes)) {
            throw new BadDataException("The value is not UTF-8 text, and Cypher has no type for bytes");
        }
        return new String(bytes, UTF_8);
    }

    static String uuid(byte[] bytes) {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        return new UUID(halves.getLong(), halves.getLong()).toString();
    }

    static long unsigned(long bits) {
        if (bits < 0) {
            throw tooLarge(Long.toUnsignedString(bits));
        }
        return bits;
    }

    /** Only for decimals does anything depend on the type of a list's items. */
    static Type listType(Type item) {
        return item.holdsDecimals() ? Type.listOf(item) : Type.STORED;
    }

    static ZonedDateTime timestamp(long count, ChronoUnit unit, ZoneId zone) {
        try {
            return Instant.EPOCH.plus(count, unit).atZone(zone);
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadDataException("The timestamp " + count + " is out of range");
        }
    }

    static LocalTime timeOfDay(long count, ChronoUnit unit) {
        return LocalTime.MIDNIGHT.plus(count, unit);
    }

    static BadDataException unsupported(Object type) {
        return new BadDataException("Cypher has no counterpart for the type " + type);
    }

    private static BadDataException tooLarge(String number) {
        return new BadDataException(BadDataException.quote(number) + " is too large for an integer");
    }
}
