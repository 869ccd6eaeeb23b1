package org.flinkcypher.operator.aggregate;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;

/** A sum of binary fractions without rounding: digits in base 2^32, over just the range that its terms have reached. */
final class ExactSum {
    private static final long DIGIT = 0xFFFF_FFFFL;

    /** Least significant first. A digit may be negative or too large; a carry goes only as far as its term. */
    private long[] digits = {};

    /** The power of 2^32 that the first digit stands for. */
    private int scale;

    /** Adds {@code value * weight * 2^exponent}. */
    void add(long value, long weight, int exponent) {
        if (value == 0 || weight == 0) {
            return;
        }
        int place = exponent >> 5;
        int shift = exponent & 31;
        cover(place, place + 5);
        long low = value * weight;
        long high = Math.multiplyHigh(value, weight);
        int index = place - scale;
        long carry = addDigit(index, (low & DIGIT) << shift, 0);
        carry = addDigit(index + 1, (low >>> 32) << shift, carry);
        carry = addDigit(index + 2, (high & DIGIT) << shift, carry);
        digits[index + 4] += addDigit(index + 3, (high >> 32) << shift, carry);
    }

    /** Adds {@code weight} times the square of {@code mantissa * 2^exponent}. */
    void addSquare(long mantissa, long weight, int exponent) {
        long low = mantissa * mantissa;
        add(low & DIGIT, weight, 2 * exponent);
        add(low >>> 32, weight, 2 * exponent + 32);
        add(Math.multiplyHigh(mantissa, mantissa), weight, 2 * exponent + 64);
    }

    void add(BigInteger value, long weight) {
        int exponent = 0;
        for (; exponent + Long.SIZE <= value.bitLength(); exponent += 32) {
            add(value.shiftRight(exponent).longValue() & DIGIT, weight, exponent);
        }
        add(value.shiftRight(exponent).longValue(), weight, exponent);
    }

    /** Adds {@code weight} times a sum that {@link #writeTo} wrote. */
    void add(PrimitiveIterator.OfLong written, long weight) {
        int firstPlace = (int) written.nextLong();
        long length = written.nextLong();
        for (int i = 0; i < length; i++) {
            add(written.nextLong(), weight, (firstPlace + i) * 32);
        }
    }

    /** Writes just the digits that the value needs, so that terms which have left take no room. */
    void writeTo(List<Long> out) {
        BigInteger rest = unscaled();
        int zeros = Math.max(0, rest.getLowestSetBit()) / 32;
        int length = rest.signum() == 0 ? 0 : rest.bitLength() / 32 + 1 - zeros;
        out.add((long) scale + zeros);
        out.add((long) length);
        for (int i = 0; i < length; i++) {
            long digit = rest.shiftRight(32 * (zeros + i)).longValue();
            out.add(i == length - 1 ? digit : digit & DIGIT);
        }
    }

    /** The sum divided by 2 to the given power, which must leave it whole. */
    BigInteger scaled(int exponent) {
        return unscaled().shiftLeft(exponent() - exponent);
    }

    /** The sum divided by 2 to the {@link #exponent}. */
    private BigInteger unscaled() {
        BigInteger sum = BigInteger.ZERO;
        for (int i = digits.length - 1; i >= 0; i--) {
            sum = sum.shiftLeft(32).add(BigInteger.valueOf(digits[i]));
        }
        return sum;
    }

    int exponent() {
        return scale * 32;
    }

    /** The float nearest to {@code numerator / denominator * 2^exponent}, for a positive denominator. */
    static double round(BigInteger numerator, BigInteger denominator, int exponent) {
        int shift = Math.max(0, 66 + denominator.bitLength() - numerator.bitLength());
        BigInteger[] division = numerator.abs().shiftLeft(shift).divideAndRemainder(denominator);
        BigInteger quotient = division[0];
        // A float has 53 bits, and none below 2^-1074.
        int dropped = Math.max(quotient.bitLength() - 53, -1074 - exponent + shift);
        if (quotient.signum() == 0) {
            return 0;
        }
        long kept = quotient.shiftRight(dropped).longValue();
        boolean pastHalf = division[1].signum() != 0 || quotient.getLowestSetBit() < dropped - 1;
        if (quotient.testBit(dropped - 1) && (pastHalf || (kept & 1) == 1)) {
            kept++;
        }
        return numerator.signum() * Math.scalb((double) kept, exponent - shift + dropped);
    }

    private long addDigit(int index, long amount, long carry) {
        long sum = digits[index] + (amount & DIGIT) + carry;
        digits[index] = sum & DIGIT;
        return (sum >> 32) + (amount >> 32);
    }

    private void cover(int from, int to) {
        if (digits.length == 0) {
            scale = from;
        }
        if (from < scale) {
            long[] longer = new long[digits.length + scale - from];
            System.arraycopy(digits, 0, longer, scale - from, digits.length);
            digits = longer;
            scale = from;
        }
        if (to > scale + digits.length) {
            digits = Arrays.copyOf(digits, to - scale);
        }
    }
}
