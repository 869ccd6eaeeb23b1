package org.flinkcypher.jobs.serve.job;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** A count, and how fast it has grown in the last few whole seconds. */
final class Rate {
    private static final int SECONDS = 5;

    private final long[] bySecond = new long[SECONDS + 1];
    private long second = now();
    private long total;

    void add(long count) {
        advance();
        bySecond[slot(second)] += count;
        total += count;
    }

    long total() {
        return total;
    }

    long perSecond() {
        advance();
        return LongMath.divide(Arrays.stream(bySecond).sum() - bySecond[slot(second)], SECONDS, RoundingMode.CEILING);
    }

    private void advance() {
        long now = now();
        for (second = Math.max(second, now - bySecond.length); second < now; ) {
            bySecond[slot(++second)] = 0;
        }
    }

    private int slot(long time) {
        return Math.floorMod(time, bySecond.length);
    }

    private static long now() {
        return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime());
    }
}
