package org.flinkcypher.expression;

import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.PackedDecimal;

/** One row of two columns as {@link PackedDecimal}s. */
final class DecimalOperands {
    private final Column leftColumn;
    private final Column rightColumn;

    /** A float beside a decimal is mostly a constant, so the last one is remembered. */
    private long lastFloat;

    private long lastFloatPacked = PackedDecimal.ofFloat(0);

    long left;
    long right;

    DecimalOperands(Column leftColumn, Column rightColumn) {
        this.leftColumn = leftColumn;
        this.rightColumn = rightColumn;
    }

    /** False unless one of the two is a decimal, and both can be packed. */
    boolean load(int row) {
        byte leftTag = leftColumn.tag(row);
        byte rightTag = rightColumn.tag(row);
        if (leftTag != Column.DECIMAL && rightTag != Column.DECIMAL) {
            return false;
        }
        left = packed(leftTag, leftColumn.bits(row));
        right = packed(rightTag, rightColumn.bits(row));
        return left != PackedDecimal.NONE && right != PackedDecimal.NONE;
    }

    private long packed(byte tag, long bits) {
        if (tag == Column.DECIMAL) {
            return bits;
        } else if (tag != Column.FLOAT) {
            return tag == Column.INTEGER ? PackedDecimal.of(bits, 0) : PackedDecimal.NONE;
        } else if (bits != lastFloat) {
            lastFloat = bits;
            lastFloatPacked = PackedDecimal.ofFloat(Double.longBitsToDouble(bits));
        }
        return lastFloatPacked;
    }
}
