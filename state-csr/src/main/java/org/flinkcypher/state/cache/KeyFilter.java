package org.flinkcypher.state.cache;

import java.util.Arrays;
import org.flinkcypher.state.column.Hashes;

/** A Bloom filter, by which looking for a new key rarely reads an evicted page or seeks in an index. */
public final class KeyFilter {
    private static final int KEYS_PER_WORD = 4;

    /** So many cache misses can overlap. */
    private static final int READ_AHEAD = 32;

    private static final int WORDS_IN_CACHE = 1 << 13;

    private final long[] words;

    /** The sum of all that was read ahead, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public KeyFilter(int expectedKeys) {
        words = new long[expectedKeys / KEYS_PER_WORD + 2];
    }

    public void add(long position) {
        long hash = Hashes.mix(position);
        int word = firstWord(hash);
        words[word] |= threeBits(hash);
        words[word + 1] |= threeBits(hash >>> 18);
    }

    public boolean mayContain(long position) {
        long hash = Hashes.mix(position);
        int word = firstWord(hash);
        return ((threeBits(hash) & ~words[word]) | (threeBits(hash >>> 18) & ~words[word + 1])) == 0;
    }

    /** Returns about how many of them were new. */
    public int addAll(long[] keys, int count) {
        int added = 0;
        for (int i = 0; i < count; i++) {
            readAhead(keys, i, count);
            added += mayContain(keys[i]) ? 0 : 1;
            add(keys[i]);
        }
        return added;
    }

    /** The numbers of the keys that it may contain. */
    public int[] candidates(long[] keys, int count) {
        int[] kept = new int[count];
        int size = 0;
        for (int i = 0; i < count; i++) {
            readAhead(keys, i, count);
            kept[size] = i;
            size += mayContain(keys[i]) ? 1 : 0;
        }
        return Arrays.copyOf(kept, size);
    }

    public static long bytesFor(long expectedKeys) {
        return 32 + 8 * (expectedKeys / KEYS_PER_WORD + 2);
    }

    public long retainedBytes() {
        return 32 + 8L * words.length;
    }

    private void readAhead(long[] keys, int from, int count) {
        if (from % READ_AHEAD == 0 && words.length > WORDS_IN_CACHE) {
            long sum = 0;
            for (int i = from; i < Math.min(count, from + READ_AHEAD); i++) {
                sum += words[firstWord(Hashes.mix(keys[i]))];
            }
            touched += sum;
        }
    }

    private int firstWord(long hash) {
        return (int) (((hash >>> 40) * (words.length - 1)) >>> 24);
    }

    private static long threeBits(long hash) {
        return 1L << (hash & 63) | 1L << (hash >>> 6 & 63) | 1L << (hash >>> 12 & 63);
    }
}
