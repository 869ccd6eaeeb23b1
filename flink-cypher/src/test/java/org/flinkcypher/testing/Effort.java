package org.flinkcypher.testing;

/** Bounds the work of the naive evaluator, which a random query can make astronomical, and notes what it met. */
public final class Effort {
    /** Whether values such as 1 and 1.0 were taken as one, so that either may stand for both. */
    boolean mergedEquivalents;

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
