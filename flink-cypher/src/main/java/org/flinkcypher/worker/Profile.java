package org.flinkcypher.worker;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The rows that each step emits and the time that it takes, apart from the steps that it feeds. One thread writes it, with
 * two readings of the clock for each batch; others may read figures that are a little behind.
 */
public final class Profile {
    private final long[] rows;

    /** The last slot takes the time that belongs to no step. */
    private final long[] nanos;

    private final IntArrayList callers = new IntArrayList();
    private long allRows;
    private int running;
    private long since = System.nanoTime();

    public Profile(int steps) {
        rows = new long[steps];
        nanos = new long[steps + 1];
        running = steps;
    }

    public void enter(int step) {
        charge();
        callers.add(running);
        running = step;
    }

    /** Until the matching {@link #leave()}, no step is charged. */
    public void pause() {
        enter(rows.length);
    }

    public void leave() {
        charge();
        running = callers.buffer[--callers.elementsCount];
    }

    public void emitted(int step, int count) {
        rows[step] += count;
        allRows += count;
    }

    long rows() {
        return allRows;
    }

    public long rows(int step) {
        return rows[step];
    }

    public long nanos(int step) {
        return nanos[step];
    }

    public long nanos() {
        return Arrays.stream(nanos, 0, rows.length).sum();
    }

    /** What the threads measured for a step, together. */
    public static String remark(List<Profile> threads, int step) {
        long rows = threads.stream().mapToLong(thread -> thread.rows[step]).sum();
        long nanos = threads.stream().mapToLong(thread -> thread.nanos[step]).sum();
        return remark(rows, nanos);
    }

    public static String remark(long rows, long nanos) {
        return String.format(Locale.ROOT, "  %,d rows, %.2f ms", rows, nanos / 1e6);
    }

    private void charge() {
        long now = System.nanoTime();
        nanos[running] += now - since;
        since = now;
    }
}
