package org.flinkcypher.graph;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.value.Decimals;

/**
 * Gives the keys of one table their ids, the same in every run. Not for use by several threads.
 *
 * <pre>
 * packed: 0 | 14-bit tag of the table's name | 0 | one integer of 48 bits
 *         0 | 14-bit tag of the table's name | 1 | two integers of 24 bits
 * hashed: 1 | 63 bits of SHA-256 over the table's name and the key
 * </pre>
 *
 * A hashed id comes with 64 further bits of the hash, its {@link #check}. The store compares them, so two keys with one
 * id fail the job. Of two tables with the same tag, the one whose name sorts last hashes all its keys.
 */
public final class Ids {
    private static final int TAG_BITS = 14;
    private static final int KEY_BITS = 48;
    private static final int HALF_BITS = KEY_BITS / 2;
    private static final long SECOND_FORM = 1L << KEY_BITS;

    private final KeyDigest digest;
    private final long prefix;
    private final boolean packs;
    private long check;

    private Ids(String table, boolean packs) {
        this.digest = new KeyDigest(table);
        this.prefix = tag(table) << (KEY_BITS + 1);
        this.packs = packs;
    }

    public static Ids of(GraphSchema schema, String table) {
        boolean isRelationship = schema.table(table).kind() == TableSchema.Kind.RELATIONSHIPS;
        boolean tagIsTaken = schema.tables().stream()
                .filter(other -> (other.kind() == TableSchema.Kind.RELATIONSHIPS) == isRelationship)
                .map(TableSchema::name)
                .anyMatch(other -> other.compareTo(table) < 0 && tag(other) == tag(table));
        return new Ids(table, !tagIsTaken);
    }

    /** A key in its one spelling: the text {@code "7"} and the float 7.0 are the integer 7, while {@code "007"} is text. */
    public static Object canonical(Object key) {
        if (key instanceof Long) {
            return key;
        }
        if (key instanceof List<?> parts) {
            return parts.size() == 1
                    ? canonical(parts.get(0))
                    : parts.stream().map(Ids::canonical).toList();
        }
        if (key instanceof BigDecimal decimal) {
            // The float of a fraction is its spelling wherever that loses nothing, so 1.50 is the key that 1.5 is.
            Double real = decimal.scale() > 0 ? Decimals.toFloatExactly(decimal) : null;
            return canonical(real != null ? real : Decimals.trimmed(decimal, 0).toPlainString());
        }
        if (key instanceof Double number && Math.abs(number) < 0x1p53 && number == Math.rint(number)) {
            return number.longValue();
        }
        String text = key.toString();
        Long integer = Longs.tryParse(text);
        return integer != null && integer.toString().equals(text) ? integer : text;
    }

    /** The table and key behind a packed id, as in {@code Account 7}. A hashed id does not tell them. */
    public static Optional<String> describe(long id, List<String> tables) {
        long bits = id & (SECOND_FORM - 1);
        String key = (id & SECOND_FORM) == 0
                ? Long.toString(bits)
                : List.of(bits >>> HALF_BITS, bits & ((1L << HALF_BITS) - 1)).toString();
        return tables.stream()
                .filter(table -> tag(table) == id >>> (KEY_BITS + 1))
                .min(Comparator.naturalOrder())
                .map(table -> table + " " + key);
    }

    /** False where another table has this one's tag. */
    public boolean packs() {
        return packs;
    }

    /** The second word of the id given last: 0 if, and only if, that id was packed. */
    public long check() {
        return check;
    }

    public long id(long key) {
        return packs && key >>> KEY_BITS == 0 ? packed(key) : hashed(List.of(key));
    }

    public long id(long first, long second) {
        return packs && (first | second) >>> HALF_BITS == 0
                ? packed(SECOND_FORM | first << HALF_BITS | second)
                : hashed(List.of(first, second));
    }

    /** The id of an integer, a text or a list of them. Any other value counts as its text. */
    public long id(Object key) {
        Object canonical = canonical(key);
        if (canonical instanceof Long integer) {
            return id(integer.longValue());
        }
        if (!(canonical instanceof List<?> parts)) {
            digest.add(canonical.toString());
            return hashed();
        }
        if (parts.size() == 2 && parts.get(0) instanceof Long first && parts.get(1) instanceof Long second) {
            return id(first.longValue(), second.longValue());
        }
        return hashed(parts);
    }

    /** The id of a row without a key. Either few long partitions or many short ones are packed. */
    public long position(int source, int partition, long offset) {
        if (packs && source >>> 2 == 0 && partition >>> 6 == 0 && offset >>> 40 == 0) {
            return packed((long) source << 46 | (long) partition << 40 | offset);
        }
        if (packs && source >>> 3 == 0 && partition >>> 14 == 0 && offset >>> 31 == 0) {
            return packed(SECOND_FORM | (long) source << 45 | (long) partition << 31 | offset);
        }
        return hashed(List.of((long) source, (long) partition, offset));
    }

    private long packed(long bits) {
        check = 0;
        return prefix | bits;
    }

    private long hashed(List<?> parts) {
        for (Object part : parts) {
            if (part instanceof Long integer) {
                digest.add(integer);
            } else {
                digest.add(part.toString());
            }
        }
        return hashed();
    }

    /** The id of the parts that the digest has been given. */
    private long hashed() {
        digest.finish();
        check = digest.word(1) | 1;
        return digest.word(0) | Long.MIN_VALUE;
    }

    private static long tag(String table) {
        return Hashing.sha256().hashString(table, StandardCharsets.UTF_8).asLong() >>> (Long.SIZE - TAG_BITS);
    }
}
