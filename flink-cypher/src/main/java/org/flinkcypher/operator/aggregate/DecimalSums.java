package org.flinkcypher.operator.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import org.flinkcypher.state.column.PackedDecimal;

/**
 * The decimals of a sum, added as integers, each scale on its own. The sum so has the scale of the values that are still
 * in it: once 0.125 has left, 0.10 and 0.20 make 0.30 again.
 */
final class DecimalSums {
    private static final Part[] NO_PARTS = {};

    private Part[] parts = NO_PARTS;

    private static final class Part {
        final int scale;
        final ExactSum values = new ExactSum();
        final ExactSum squares = new ExactSum();
        long count;

        Part(int scale) {
            this.scale = scale;
        }

        /** Within a snapshot, one value may have replaced another and left the count at 0. */
        boolean isEmpty() {
            return count == 0
                    && values.scaled(0).signum() == 0
                    && squares.scaled(0).signum() == 0;
        }
    }

    void add(long packed, long weight, boolean withSquare) {
        Part part = part(PackedDecimal.scale(packed));
        part.count += weight;
        part.values.add(PackedDecimal.unscaled(packed), weight, 0);
        if (withSquare) {
            part.squares.addSquare(PackedDecimal.unscaled(packed), weight, 0);
        }
    }

    void add(BigDecimal value, long weight, boolean withSquare) {
        Part part = part(value.scale());
        part.count += weight;
        part.values.add(value.unscaledValue(), weight);
        if (withSquare) {
            part.squares.add(value.unscaledValue().pow(2), weight);
        }
    }

    /** Adds {@code weight} times what {@link #writeTo} wrote, which is all that is left to read. */
    void add(PrimitiveIterator.OfLong written, long weight) {
        while (written.hasNext()) {
            Part part = part((int) written.nextLong());
            part.count += written.nextLong() * weight;
            part.values.add(written, weight);
            part.squares.add(written, weight);
        }
    }

    void writeTo(List<Long> out) {
        Arrays.sort(parts, Comparator.comparingInt(part -> part.scale));
        for (Part part : parts) {
            if (!part.isEmpty()) {
                out.add((long) part.scale);
                out.add(part.count);
                part.values.writeTo(out);
                part.squares.writeTo(out);
            }
        }
    }

    boolean hasValues() {
        for (Part part : parts) {
            if (part.count != 0) {
                return true;
            }
        }
        return false;
    }

    BigDecimal sum() {
        return total(part -> part.values, 1);
    }

    /** Has twice the scale of {@link #sum}. */
    BigDecimal sumOfSquares() {
        return total(part -> part.squares, 2);
    }

    private BigDecimal total(Function<Part, ExactSum> terms, int power) {
        BigDecimal total = BigDecimal.ZERO;
        for (Part part : parts) {
            if (part.count != 0) {
                BigInteger unscaled = terms.apply(part).scaled(0);
                total = total.add(new BigDecimal(unscaled, power * part.scale));
            }
        }
        return total;
    }

    private Part part(int scale) {
        for (Part part : parts) {
            if (part.scale == scale) {
                return part;
            }
        }
        parts = Arrays.copyOf(parts, parts.length + 1);
        parts[parts.length - 1] = new Part(scale);
        return parts[parts.length - 1];
    }
}
