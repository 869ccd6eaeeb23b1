package org.flinkcypher.state.column;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hashes that are the same in every JVM. Stored state is placed by them, so they are part of its format. */
public final class Hashes {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private Hashes() {}

    /** A bijection in which every input bit affects every output bit: the finalizer of MurmurHash3. */
    public static long mix(long value) {
        long bits = (value ^ (value >>> 33)) * 0xFF51AFD7ED558CCDL;
        bits = (bits ^ (bits >>> 33)) * 0xC4CEB9FE1A85EC53L;
        return bits ^ (bits >>> 33);
    }

    /** The inverse of {@link #mix}. */
    public static long unmix(long hash) {
        long bits = (hash ^ (hash >>> 33)) * 0x9CB4B2F8129337DBL;
        bits = (bits ^ (bits >>> 33)) * 0x4F74430C22A54005L;
        return bits ^ (bits >>> 33);
    }

    /** Adds one more value to a hash of a sequence. */
    public static long combine(long hash, long bits) {
        return mix(hash + GOLDEN) ^ bits;
    }

    /** A deep hash that agrees with {@code equals}. */
    public static long of(@Nullable Object value) {
        if (value instanceof String text) {
            long hash = text.length() + GOLDEN;
            for (int i = 0; i < text.length(); i++) {
                hash = Long.rotateLeft((hash ^ text.charAt(i)) * GOLDEN, 29);
            }
            return mix(hash);
        }
        if (value instanceof Long number) {
            return mix(number + 1);
        }
        if (value instanceof Double number) {
            return mix(Double.doubleToLongBits(number) + 2);
        }
        if (value instanceof BigDecimal number) {
            return mix(combine(number.scale(), of(number.unscaledValue().toString())));
        }
        if (value instanceof List<?> list) {
            long hash = 3;
            for (Object element : list) {
                hash = combine(hash, of(element));
            }
            return mix(hash);
        }
        if (value instanceof Map<?, ?> map) {
            long sum = 4;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                sum += mix(combine(of(entry.getKey()), of(entry.getValue())));
            }
            return mix(sum);
        }
        return value == null ? GOLDEN : ofHashCode(value.hashCode());
    }

    /** That of any other object. */
    public static long ofHashCode(int hashCode) {
        return mix(hashCode + GOLDEN);
    }
}
