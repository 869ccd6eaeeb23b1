package org.flinkcypher.function;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How much an expression may build and do for one row. */
public final class Limits {
    /** In one list or map, counting nested ones, and eight characters of a string in it as one item. */
    public static final int ITEMS = 10_000_000;

    public static final int STRING_LENGTH = 50_000_000;

    /** Of lists and maps inside each other. */
    public static final int DEPTH = 500;

    /** Items visited by all the comprehensions, quantifiers and reductions of one expression. */
    public static final int ITERATIONS = 100_000_000;

    /** Characters that one regular expression match may read, besides 100 for each one in the text. */
    public static final int REGEX_STEPS = 10_000_000;

    private Limits() {}

    public static int checkItems(long items) {
        if (items > ITEMS) {
            throw exceeded("A list or map would hold more than %,d items", ITEMS);
        }
        return (int) items;
    }

    static void checkStringLength(long length) {
        if (length > STRING_LENGTH) {
            throw exceeded("A string would be longer than %,d characters", STRING_LENGTH);
        }
    }

    public static LimitException exceeded(String format, int limit) {
        return new LimitException(String.format(Locale.ROOT, format, limit) + ", which is the limit");
    }

    /** Checks the size and depth of a value that has been put together from others. */
    public static void checkNested(@Nullable Object value) {
        countItems(value, 0);
    }

    /**
     * Adds the items inside a value to a count, and checks the sum and the value's depth. A list may hold another many
     * times over, so a small one can take for ever to hash or write.
     */
    public static long countItems(@Nullable Object value, long count) {
        return countItems(value, count, 1);
    }

    private static long countItems(@Nullable Object value, long count, int depth) {
        if (value == null || value instanceof Number) {
            return count;
        } else if (value instanceof String string) {
            return checkItems(count + string.length() / 8);
        } else if (value instanceof IntegerRange range) {
            return checkItems(count + range.size());
        }
        Object items = value instanceof Map<?, ?> map ? map.values() : value;
        if (!(items instanceof Collection<?> collection)) {
            return count;
        } else if (depth > DEPTH) {
            throw exceeded("Lists or maps would be nested more than %,d deep", DEPTH);
        }
        long sum = checkItems(count + collection.size());
        for (Object item : collection) {
            sum = countItems(item, sum, depth + 1);
        }
        return sum;
    }
}
