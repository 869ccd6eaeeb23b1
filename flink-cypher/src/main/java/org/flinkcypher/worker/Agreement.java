package org.flinkcypher.worker;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Lets all workers of a plan each put a number forward, time after time, and learn the least. */
final class Agreement {
    private final List<Deque<Long>> proposals = new ArrayList<>();
    private final int[] counts;

    Agreement(int workers) {
        counts = new int[workers];
        while (proposals.size() < workers) {
            proposals.add(new ArrayDeque<>());
        }
    }

    void receive(int sender, long number) {
        proposals.get(sender).add(number);
        counts[sender]++;
    }

    /** How many numbers a worker has put forward so far. */
    int countOf(int sender) {
        return counts[sender];
    }

    boolean isComplete() {
        return proposals.stream().noneMatch(Deque::isEmpty);
    }

    long takeLeast() {
        long least = Long.MAX_VALUE;
        for (Deque<Long> own : proposals) {
            least = Math.min(least, own.remove());
        }
        return least;
    }
}
