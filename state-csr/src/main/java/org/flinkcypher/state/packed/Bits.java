package org.flinkcypher.state.packed;

/** Reads and writes at any bit of an array, which must have a spare word at its end. Neither has a branch. */
final class Bits {
    private Bits() {}

    /** The length of an array for so many bits. */
    static int wordsFor(long bits) {
        return Math.toIntExact((bits >>> 6) + 2);
    }

    /** Takes a width from 0 to 64. */
    static long mask(int width) {
        return width == Long.SIZE ? -1 : (1L << width) - 1;
    }

    /** The 64 bits from a place on. */
    static long get(long[] words, long at) {
        int word = (int) (at >>> 6);
        return (words[word] >>> at) | (words[word + 1] << 1 << ~at);
    }

    /** Replaces the bits under a mask. The value must have no others. */
    static void set(long[] words, long at, long mask, long value) {
        int word = (int) (at >>> 6);
        words[word] = (words[word] & ~(mask << at)) | (value << at);
        words[word + 1] = (words[word + 1] & ~(mask >>> 1 >>> ~at)) | (value >>> 1 >>> ~at);
    }

    static void copy(long[] source, long from, long[] target, long to, int width) {
        for (int done = 0; done < width; done += Long.SIZE) {
            long mask = mask(Math.min(Long.SIZE, width - done));
            set(target, to + done, mask, get(source, from + done) & mask);
        }
    }
}
