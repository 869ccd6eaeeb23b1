package org.flinkcypher.local;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** The rows that each step emits and the time that it takes, apart from the steps that it feeds. One a thread. */
final class Profile {
    private final long[] rows;
    private final long[] nanos;
    private final Deque<Integer> running = new ArrayDeque<>();
    private long since;

    Profile(int steps) {
        rows = new long[steps];
        nanos = new long[steps];
    }

    void enter(int step) {
        charge();
        running.push(step);
    }

    void leave() {
        charge();
        running.pop();
    }

    void emitted(int step, int count) {
        rows[step] += count;
    }

    long nanos() {
        return Arrays.stream(nanos).sum();
    }

    /** What the threads measured for a step, together. */
    static String remark(List<Profile> threads, int step) {
        long rows = threads.stream().mapToLong(thread -> thread.rows[step]).sum();
        long nanos = threads.stream().mapToLong(thread -> thread.nanos[step]).sum();
        return String.format(Locale.ROOT, "  %,d rows, %.2f ms", rows, nanos / 1e6);
    }

    private void charge() {
        long now = System.nanoTime();
        if (!running.isEmpty()) {
            nanos[running.element()] += now - since;
        }
        since = now;
    }
}
