package org.flinkcypher.jobs.source;

import org.flinkcypher.ir.Type;
import org.jspecify.annotations.Nullable;

/** The planner's types for stored values. */
final class Types {
    private Types() {}

    static Type of(@Nullable Object value) {
        if (value == null) {
            return Type.NULL;
        }
        if (value instanceof Number) {
            return value instanceof Long ? Type.INTEGER : Type.FLOAT;
        }
        return value instanceof String ? Type.STRING : value instanceof Boolean ? Type.BOOLEAN : Type.STORED;
    }

    /** A type that holds the values of both. */
    static Type either(Type one, Type other) {
        if (one.equals(other) || other.equals(Type.NULL)) {
            return one;
        }
        if (one.equals(Type.NULL)) {
            return other;
        }
        return isNumber(one) && isNumber(other) ? Type.NUMBER : Type.STORED;
    }

    private static boolean isNumber(Type type) {
        return type.equals(Type.INTEGER) || type.equals(Type.FLOAT) || type.equals(Type.NUMBER);
    }
}
