package org.flinkcypher.state.cache;

import org.flinkcypher.state.column.Hashes;

/** A Bloom filter on the keys of an evicted page, so that looking for a new key rarely reads the page. */
public final class KeyFilter {
    private static final int KEYS_PER_WORD = 4;

    private final long[] words;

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

    public long retainedBytes() {
        return 32 + 8L * words.length;
    }

    private int firstWord(long hash) {
        return (int) (((hash >>> 40) * (words.length - 1)) >>> 24);
    }

    private static long threeBits(long hash) {
        return 1L << (hash & 63) | 1L << (hash >>> 6 & 63) | 1L << (hash >>> 12 & 63);
    }
}
