package org.flinkcypher.jobs.serve.ask;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.flinkcypher.cluster.FlinkDurations;

/** How long a client waits for one call, and whether it still does. */
public final class Patience {
    private static final long CHECK_MILLIS = 25;

    private final Duration limit;
    private final BooleanSupplier hasGivenUp;
    private final long began = System.nanoTime();

    /** @param hasGivenUp is asked only once the call takes a while */
    public Patience(Duration limit, BooleanSupplier hasGivenUp) {
        this.limit = limit;
        this.hasGivenUp = hasGivenUp;
    }

    interface Attempt {
        boolean succeedsWithin(long millis) throws InterruptedException;
    }

    /** @throws Refusal if the time is up first, or the client gives up */
    void await(Attempt attempt) {
        try {
            while (!attempt.succeedsWithin(CHECK_MILLIS)) {
                if (Duration.ofNanos(System.nanoTime() - began).compareTo(limit) > 0) {
                    throw new Refusal(
                            Refusal.Reason.TIMED_OUT, "There is no answer after " + FlinkDurations.format(limit) + ".");
                } else if (hasGivenUp.getAsBoolean()) {
                    throw new Refusal(Refusal.Reason.CANCELLED, "The query was cancelled.");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal(Refusal.Reason.UNAVAILABLE, "The server is stopping.");
        }
    }
}
