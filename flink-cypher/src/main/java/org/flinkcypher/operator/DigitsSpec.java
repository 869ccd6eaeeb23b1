package org.flinkcypher.operator;

import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.PackedDecimal;

/**
 * Turns the numbers in some columns into weights, so that rows which are only added up can merge although their numbers differ.
 * A row with 37 becomes one with 1 and the weight 37, and one with 0 and the weight -36. That is no valid bag, but it has the same
 * count and exactly the same sum, of the same type. Large numbers and floats take a row for each digit. No state.
 */
public record DigitsSpec(List<Integer> columns) implements OperatorSpec {
    /** Weights grow by at most so many bits. */
    private static final int DIGIT_BITS = 14;

    private static final int FRACTION_BITS = 52;

    public DigitsSpec {
        columns = List.copyOf(columns);
    }

    @Override
    public Operator create(OperatorContext context) {
        return (port, changes) -> split(changes, context);
    }

    private void split(Batch changes, OperatorContext context) {
        BatchBuilder out = new BatchBuilder(changes.width());
        for (int row = 0; row < changes.size(); row++) {
            new Splitting(changes, row, out).addRows();
            if (out.isFull()) {
                context.emit(out.build());
            }
        }
        context.emit(out.build());
    }

    private final class Splitting {
        private final Batch changes;
        private final int row;
        private final BatchBuilder out;
        /** The weight that the row of zeros needs, for all to add up to the original's. */
        private long rest;

        Splitting(Batch changes, int row, BatchBuilder out) {
            this.changes = changes;
            this.row = row;
            this.out = out;
            rest = changes.weight(row);
        }

        void addRows() {
            for (int column : columns) {
                if (isSplit(column)) {
                    addDigits(column);
                }
            }
            add(-1, 0, rest);
        }

        /** Any other value stays in all of a row's parts, whose weights add up to its own. */
        private boolean isSplit(int column) {
            long bits = changes.column(column).bits(row);
            return switch (changes.column(column).tag(row)) {
                case Column.INTEGER -> bits != Long.MIN_VALUE;
                case Column.DECIMAL -> true;
                case Column.FLOAT ->
                    Math.abs(Math.getExponent(Double.longBitsToDouble(bits)))
                            < Double.MAX_EXPONENT - FRACTION_BITS - DIGIT_BITS;
                default -> false;
            };
        }

        private void addDigits(int column) {
            byte tag = changes.column(column).tag(row);
            long bits = changes.column(column).bits(row);
            long whole = tag == Column.DECIMAL ? PackedDecimal.unscaled(bits) : bits;
            int exponent = 0;
            if (tag == Column.FLOAT) {
                exponent = Math.getExponent(Double.longBitsToDouble(bits)) - FRACTION_BITS;
                whole = (long) Math.scalb(Double.longBitsToDouble(bits), -exponent);
            }
            // All numbers use the same places, whatever their exponents.
            int unused = Math.floorMod(exponent, DIGIT_BITS);
            int place = exponent - unused;
            for (long left = Math.abs(whole); left != 0; place += DIGIT_BITS) {
                long digit = (left << unused) & ((1L << DIGIT_BITS) - 1);
                long weight = Weights.times(Long.signum(whole) * digit, changes.weight(row));
                add(
                        column,
                        tag == Column.FLOAT
                                ? Double.doubleToLongBits(Math.scalb(1.0, place))
                                : like(column, 1L << place),
                        weight);
                rest = Weights.plus(rest, -weight);
                left >>>= DIGIT_BITS - unused;
                unused = 0;
            }
        }

        /** The bits of so many of the least units of a column's number. */
        private long like(int column, long units) {
            Column values = changes.column(column);
            return values.tag(row) == Column.DECIMAL
                    ? PackedDecimal.of(units, PackedDecimal.scale(values.bits(row)))
                    : units;
        }

        /** Adds the row with a unit in one column, and zeros in the others that are split. */
        private void add(int place, long unit, long weight) {
            if (weight == 0) {
                return;
            }
            for (int column = 0; column < changes.width(); column++) {
                if (columns.contains(column) && isSplit(column)) {
                    out.column(column)
                            .addTagged(changes.column(column).tag(row), column == place ? unit : like(column, 0), null);
                } else {
                    out.column(column).addFrom(changes.column(column), row);
                }
            }
            out.endRow(weight);
        }
    }
}
