package org.flinkcypher.state.arrow;

import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Type;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.PackedDecimal;

/** The Arrow types in which columns are stored. Each also holds nulls. */
public enum ArrowKind {
    INT64(Type.Int),
    FLOAT64(Type.FloatingPoint),
    /** Packed decimals of one scale. */
    DECIMAL128(Type.Decimal),
    BOOL(Type.Bool),
    UTF8(Type.Utf8),
    /** Any value, as binary: its tag, and then its bits or what the object codec makes of it. */
    ENCODED(Type.Binary);

    final byte typeId;

    ArrowKind(byte typeId) {
        this.typeId = typeId;
    }

    /** The plainest kind that holds all of a column's values exactly. */
    public static ArrowKind of(Column column) {
        ArrowKind common = null;
        int rows = column.isPlain() ? Math.min(1, column.size()) : column.size();
        for (int row = 0; row < rows; row++) {
            if (!column.isNull(row)) {
                ArrowKind kind = ofValue(column, row);
                if (kind == ENCODED || (common != null && kind != common)) {
                    return ENCODED;
                }
                common = kind;
            }
        }
        if (common == DECIMAL128 && !hasOneScale(column)) {
            return ENCODED;
        }
        return common == null ? BOOL : common;
    }

    /** The scale of a column's first decimal. */
    static int scaleOf(Column decimals) {
        int row = 0;
        while (decimals.isNull(row)) {
            row++;
        }
        return PackedDecimal.scale(decimals.bits(row));
    }

    private static boolean hasOneScale(Column decimals) {
        int scale = scaleOf(decimals);
        return IntStream.range(0, decimals.size())
                .allMatch(row -> decimals.isNull(row) || PackedDecimal.scale(decimals.bits(row)) == scale);
    }

    static ArrowKind ofTypeId(byte typeId) {
        for (ArrowKind kind : values()) {
            if (kind.typeId == typeId) {
                return kind;
            }
        }
        throw new IllegalArgumentException("Unexpected Arrow type " + typeId);
    }

    /** A validity bitmap and the values, with offsets between them if the values vary in length. */
    int bufferCount() {
        return this == UTF8 || this == ENCODED ? 3 : 2;
    }

    private static ArrowKind ofValue(Column column, int row) {
        return switch (column.tag(row)) {
            case Column.INTEGER -> INT64;
            case Column.FLOAT -> FLOAT64;
            case Column.DECIMAL -> DECIMAL128;
            case Column.BOOLEAN -> BOOL;
            default -> column.object(row) instanceof String text && survivesUtf8(text) ? UTF8 : ENCODED;
        };
    }

    private static boolean survivesUtf8(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return StandardCharsets.UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }
}
