package org.flinkcypher.expression;

import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.Arithmetic;
import org.flinkcypher.function.Comparison;
import org.flinkcypher.function.DecimalArithmetic;
import org.flinkcypher.function.Limits;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.PackedDecimal;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.Magnitudes;
import org.jspecify.annotations.Nullable;

/** Kernels that work on the bits of columns, and box only the rows that they cannot answer that way. */
final class Primitives {
    private Primitives() {}

    static Kernel not(Kernel condition) {
        return rows -> {
            Column truths = condition.evaluate(rows);
            if (truths.isAll(Column.BOOLEAN)) {
                long[] given = truths.bits();
                long[] opposite = new long[rows.size];
                for (int row = 0; row < opposite.length; row++) {
                    opposite[row] = given[row] ^ 1;
                }
                return Column.ofBits(Column.BOOLEAN, opposite, rows.size);
            }
            Column negated = new Column(rows.size);
            for (int row = 0; row < rows.size; row++) {
                if (truths.isNull(row)) {
                    negated.addNull();
                } else {
                    negated.addBoolean(truths.bits(row) == 0);
                }
            }
            return negated;
        };
    }

    static Kernel isNull(boolean wanted, Kernel operand) {
        return rows -> {
            Column values = operand.evaluate(rows);
            long[] truths = new long[rows.size];
            for (int row = 0; row < rows.size; row++) {
                truths[row] = values.isNull(row) == wanted ? 1 : 0;
            }
            return Column.ofBits(Column.BOOLEAN, truths, rows.size);
        };
    }

    static Kernel joinKey(Kernel operand) {
        return rows -> {
            Column values = operand.evaluate(rows);
            if (values.isAll(Column.INTEGER)) {
                return values;
            }
            Column keys = new Column(rows.size);
            for (int row = 0; row < rows.size; row++) {
                if (values.tag(row) == Column.INTEGER || values.object(row) instanceof String) {
                    keys.addFrom(values, row);
                } else if (values.tag(row) == Column.DECIMAL) {
                    Equality.addCanonicalDecimal(values.bits(row), keys);
                } else {
                    keys.add(Equality.joinKey(values.get(row)));
                }
            }
            return keys;
        };
    }

    static Kernel sortKey(Kernel operand) {
        return rows -> {
            Column values = operand.evaluate(rows);
            long[] keys = new long[rows.size];
            for (int row = 0; row < keys.length; row++) {
                keys[row] = Magnitudes.sortKey(Magnitudes.of(values, row));
            }
            return Column.ofLongs(keys, keys.length);
        };
    }

    static Kernel atMostAbove(Kernel[] operands) {
        return rows -> {
            Column upper = operands[0].evaluate(rows);
            Column lower = operands[1].evaluate(rows);
            double distance = rows.size == 0 ? 0 : Magnitudes.of(operands[2].evaluate(rows), 0);
            long[] truths = new long[rows.size];
            for (int row = 0; row < truths.length; row++) {
                truths[row] = Magnitudes.of(upper, row) <= Magnitudes.plus(Magnitudes.of(lower, row), distance) ? 1 : 0;
            }
            return Column.ofBits(Column.BOOLEAN, truths, truths.length);
        };
    }

    static Kernel comparison(Operation operation, Kernel leftOperand, Kernel rightOperand) {
        long below = Comparison.holds(operation, -1) ? 1 : 0;
        long equal = Comparison.holds(operation, 0) ? 1 : 0;
        long above = Comparison.holds(operation, 1) ? 1 : 0;
        long apart = operation == Operation.NOT_EQUAL ? 1 : 0;
        boolean unordered = below == above;
        return rows -> {
            Column left = leftOperand.evaluate(rows);
            Column right = rightOperand.evaluate(rows);
            long[] a = left.bits();
            long[] b = right.bits();
            if (left.isAll(Column.INTEGER) && right.isAll(Column.INTEGER)) {
                return compareIntegers(a, b, rows.size, equal | above << 1 | below << 2);
            }
            Column truths = new Column(rows.size);
            DecimalOperands decimals = new DecimalOperands(left, right);
            for (int row = 0; row < rows.size; row++) {
                byte leftTag = left.tag(row);
                byte rightTag = right.tag(row);
                if (leftTag == Column.NULL || rightTag == Column.NULL) {
                    truths.addNull();
                } else if (leftTag == rightTag && (leftTag == Column.INTEGER || leftTag == Column.BOOLEAN)) {
                    truths.addBoolean((a[row] < b[row] ? below : a[row] == b[row] ? equal : above) != 0);
                } else if (isExactAsFloat(leftTag, a[row]) && isExactAsFloat(rightTag, b[row])) {
                    double x = asFloat(leftTag, a[row]);
                    double y = asFloat(rightTag, b[row]);
                    truths.addBoolean((x < y ? below : x == y ? equal : x > y ? above : apart) != 0);
                } else if (decimals.load(row)) {
                    int order = PackedDecimal.compare(decimals.left, decimals.right);
                    truths.addBoolean((order < 0 ? below : order == 0 ? equal : above) != 0);
                } else if (unordered && left.object(row) instanceof String text) {
                    truths.addBoolean((a[row] == b[row] && text.equals(right.object(row)) ? equal : apart) != 0);
                } else {
                    truths.add(Comparison.apply(operation, left.get(row), right.get(row)));
                }
            }
            return truths;
        };
    }

    /**
     * It has no branch, since the processor could not predict one.
     *
     * @param outcomes from the lowest bit up, the truth for equal values, for a greater left one, and for a lesser
     */
    private static Column compareIntegers(long[] left, long[] right, int size, long outcomes) {
        long[] truths = new long[size];
        for (int row = 0; row < size; row++) {
            long difference = left[row] - right[row];
            long differs = (difference | -difference) >>> 63;
            // The difference's sign, put right where it has overflowed.
            long less = (difference ^ ((left[row] ^ right[row]) & (difference ^ left[row]))) >>> 63;
            truths[row] = outcomes >>> (differs + less) & 1;
        }
        return Column.ofBits(Column.BOOLEAN, truths, size);
    }

    static Kernel arithmetic(Expression.Operate site, Kernel leftOperand, Kernel rightOperand) {
        Operation operation = site.operation();
        RowLoop loop = new RowLoop(site);
        return rows -> {
            Column left = leftOperand.evaluate(rows);
            Column right = rightOperand.evaluate(rows);
            Column unboxed = unboxedArithmetic(operation, left, right, rows.size);
            return unboxed != null
                    ? unboxed
                    : loop.run(rows, row -> {
                        Object value = Arithmetic.apply(operation, left.get(row), right.get(row));
                        Limits.checkNested(value);
                        return value;
                    });
        };
    }

    /** Null where some row fails or holds something other than an unboxed number or null. */
    private static @Nullable Column unboxedArithmetic(Operation operation, Column left, Column right, int size) {
        long[] a = left.bits();
        long[] b = right.bits();
        boolean keepsIntegers = operation != Operation.POWER;
        try {
            if (keepsIntegers && left.isAll(Column.INTEGER) && right.isAll(Column.INTEGER)) {
                long[] results = new long[size];
                for (int row = 0; row < size; row++) {
                    results[row] = Arithmetic.ofIntegers(operation, a[row], b[row]);
                }
                return Column.ofLongs(results, size);
            }
            Column results = new Column(size);
            DecimalOperands decimals = new DecimalOperands(left, right);
            for (int row = 0; row < size; row++) {
                byte leftTag = left.tag(row);
                byte rightTag = right.tag(row);
                if (leftTag == Column.NULL || rightTag == Column.NULL) {
                    results.addNull();
                } else if (keepsIntegers && leftTag == Column.INTEGER && rightTag == Column.INTEGER) {
                    results.addLong(Arithmetic.ofIntegers(operation, a[row], b[row]));
                } else if (isNumber(leftTag) && isNumber(rightTag)) {
                    results.addDouble(
                            Arithmetic.ofFloats(operation, asFloat(leftTag, a[row]), asFloat(rightTag, b[row])));
                } else if (decimals.load(row)) {
                    long packed = DecimalArithmetic.applyPacked(operation, decimals.left, decimals.right);
                    if (packed != PackedDecimal.NONE) {
                        results.addDecimal(packed);
                    } else {
                        results.add(Arithmetic.apply(operation, left.get(row), right.get(row)));
                    }
                } else {
                    return null;
                }
            }
            return results;
        } catch (ArithmeticException | EvaluationException e) {
            return null;
        }
    }

    private static boolean isNumber(byte tag) {
        return tag == Column.INTEGER || tag == Column.FLOAT;
    }

    private static boolean isExactAsFloat(byte tag, long bits) {
        return tag == Column.FLOAT || (tag == Column.INTEGER && bits >= -(1L << 53) && bits <= 1L << 53);
    }

    private static double asFloat(byte tag, long bits) {
        return tag == Column.FLOAT ? Double.longBitsToDouble(bits) : (double) bits;
    }
}
