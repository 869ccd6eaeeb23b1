package org.flinkcypher.state.cache;

import java.util.Arrays;
import org.flinkcypher.state.column.Hashes;

/** A Bloom filter, by which looking for a new key rarely reads an evicted page or seeks in an index. */
public final class KeyFilter {
    private static final int KEYS_PER_WORD = 4;

    /** So many cache misses can overlap. */
    private static final int READ_AHEAD = 64;

    private static final int WORDS_IN_CACHE = 1 << 13;

    private final long[] words;

    /** The sum of all that was read ahead, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public KeyFilter(int expectedKeys) {
        words = new long[expectedKeys / KEYS_PER_WORD + 2];
    }

    public void add(long position) {
        set(Hashes.mix(position));
    }

    public boolean mayContain(long position) {
        return holds(Hashes.mix(position)) != 0;
    }

    /** Returns about how many of them were new. */
    public int addAll(long[] keys, int count) {
        int added = 0;
        long[] hashes = new long[Math.min(count, READ_AHEAD)];
        for (int from = 0; from < count; from += READ_AHEAD) {
            int group = hashGroup(keys, from, count, hashes);
            for (int i = 0; i < group; i++) {
                added += 1 - holds(hashes[i]);
                set(hashes[i]);
            }
        }
        return added;
    }

    /** The numbers of the keys that it may contain. */
    public int[] candidates(long[] keys, int count) {
        int[] kept = new int[count];
        int size = 0;
        long[] hashes = new long[Math.min(count, READ_AHEAD)];
        for (int from = 0; from < count; from += READ_AHEAD) {
            int group = hashGroup(keys, from, count, hashes);
            for (int i = 0; i < group; i++) {
                kept[size] = from + i;
                size += holds(hashes[i]);
            }
        }
        return Arrays.copyOf(kept, size);
    }

    public static long bytesFor(long expectedKeys) {
        return 32 + 8 * (expectedKeys / KEYS_PER_WORD + 2);
    }

    public long retainedBytes() {
        return 32 + 8L * words.length;
    }

    private void set(long hash) {
        int word = firstWord(hash);
        words[word] |= threeBits(hash);
        words[word + 1] |= threeBits(hash >>> 18);
    }

    /** 1 or 0, without a branch. */
    private int holds(long hash) {
        int word = firstWord(hash);
        long missing = (threeBits(hash) & ~words[word]) | (threeBits(hash >>> 18) & ~words[word + 1]);
        return (int) (~(missing | -missing) >>> 63);
    }

    /** Hashes the next keys, reads their words ahead, and returns their number. */
    private int hashGroup(long[] keys, int from, int count, long[] hashes) {
        int group = Math.min(hashes.length, count - from);
        for (int i = 0; i < group; i++) {
            hashes[i] = Hashes.mix(keys[from + i]);
        }
        if (words.length > WORDS_IN_CACHE) {
            long sum = 0;
            for (int i = 0; i < group; i++) {
                sum += words[firstWord(hashes[i])];
            }
            touched += sum;
        }
        return group;
    }

    private int firstWord(long hash) {
        return (int) (((hash >>> 40) * (words.length - 1)) >>> 24);
    }

    private static long threeBits(long hash) {
        return 1L << (hash & 63) | 1L << (hash >>> 6 & 63) | 1L << (hash >>> 12 & 63);
    }
}
