package org.flinkcypher.testing;

/** Bounds the work of the naive evaluator, which a random query can make astronomical. */
public final class Effort {
    private long left;

    public Effort(long steps) {
        left = steps;
    }

    public static Effort unlimited() {
        return new Effort(Long.MAX_VALUE);
    }

    void spend(long steps) {
        left -= steps;
        if (left < 0) {
            throw new Spent();
        }
    }

    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
