package org.flinkcypher.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceTiming;
import org.junit.jupiter.api.Test;

/** The clock and the lag together, on a wall clock that the test moves. */
class LagTest {
    private static final long START = 1_000_000;

    private final Clock clock = new Clock(
            new StoreSpec(
                    List.of(),
                    List.of(new StoreSpec.Source("topic", SourceTiming.live(0, false))),
                    1000,
                    Snapshots.NEVER,
                    Snapshots.NEVER,
                    false,
                    new Signature(Map.of())),
            Snapshots.INITIAL,
            false);
    private final Lag lag = new Lag(START);
    private long sequence;
    private long closed = Snapshots.INITIAL;
    private boolean keepsUp = true;

    private void report(int partition, Progress.State state, long eventTime, long wallTime) {
        Progress progress = new Progress(partition, 2, state, eventTime, wallTime);
        clock.accept(new StoreMessage.Mark(
                        new StoreMessage.Reader(0, 0, 1), sequence++, progress, false, SeenTimes.NONE))
                .ifPresent(close -> closed = close.through());
        clock.pulse().ifPresent(lag::note);
        if (keepsUp) {
            lag.completeThrough(closed);
        }
    }

    private void caughtUp(long eventTime, long wallTime) {
        report(0, Progress.State.CAUGHT_UP, eventTime, wallTime);
        report(1, Progress.State.CAUGHT_UP, eventTime, wallTime);
    }

    @Test
    void itCountsFromTheStartUntilEveryPartitionHasReported() {
        report(0, Progress.State.CAUGHT_UP, 5, START + 4000);
        assertThat(lag.millis(START + 5000)).isEqualTo(5000);
    }

    @Test
    void itIsZeroOnAQuietStreamWhoseLastEventIsOld() {
        caughtUp(5, START);
        caughtUp(5, START + 60_000);
        assertThat(lag.millis(START + 60_000)).isZero();
    }

    @Test
    void itGrowsWhileOnePartitionCannotBeLookedAt() {
        caughtUp(5, START);
        report(0, Progress.State.CAUGHT_UP, 5, START + 9000);
        report(1, Progress.State.CAUGHT_UP, 5, START);
        assertThat(lag.millis(START + 9000)).isEqualTo(9000);

        caughtUp(5, START + 10_000);
        assertThat(lag.millis(START + 10_000)).isZero();
    }

    @Test
    void whileAPartitionIsNotCaughtUpItIsTheAgeOfItsNewestEvent() {
        caughtUp(5, START);
        report(0, Progress.State.CAUGHT_UP, 5, START + 9000);
        report(1, Progress.State.READING, START + 2000, START + 9000);
        assertThat(lag.millis(START + 9000)).isEqualTo(7000);
    }

    @Test
    void itGrowsWhileTheStagesAreBehindTheClock() {
        caughtUp(5, START);
        keepsUp = false;
        caughtUp(START + 1000, START + 1000);
        caughtUp(START + 8000, START + 8000);
        assertThat(lag.millis(START + 8000)).isBetween(7000L, 8000L);

        lag.completeThrough(closed);
        assertThat(lag.millis(START + 8000)).isZero();
    }
}
