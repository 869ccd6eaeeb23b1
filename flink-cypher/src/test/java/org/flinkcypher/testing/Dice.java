package org.flinkcypher.testing;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
public final class Dice {
    private final SplittableRandom random;

    public Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    public int between(int least, int greatest) {
        return random.nextInt(least, greatest + 1);
    }

    public boolean percent(int chance) {
        return below(100) < chance;
    }

    public <T> T of(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    @SafeVarargs
    public final <T> T pick(T... choices) {
        return choices[below(choices.length)];
    }
}
