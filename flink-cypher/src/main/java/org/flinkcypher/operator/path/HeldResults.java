package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds what a search finds until it is known to end within its limit. Past a bound it only notes that there was more. */
final class HeldResults implements Search.Found {
    private static final int MAX_NUMBERS = 1 << 21;
    private static final int END = -1;

    /** A path is its length and its edges; an end is {@link #END} and its three values. */
    private final LongArrayList numbers = new LongArrayList(0);

    private final IntArrayList path = new IntArrayList(0);

    void clear() {
        numbers.elementsCount = 0;
    }

    /** These and some earlier ones, or null if they take more numbers than this. */
    @Nullable
    HeldResults copyIfAtMost(long size, HeldResults earlier) {
        if (!isComplete() || (long) numbers.size() + earlier.numbers.size() > size) {
            return null;
        }
        HeldResults copy = new HeldResults();
        copy.numbers.addAll(earlier.numbers);
        copy.numbers.addAll(numbers);
        return copy;
    }

    boolean isComplete() {
        return numbers.size() < MAX_NUMBERS;
    }

    @Override
    public void path(IntArrayList edges) {
        if (isComplete()) {
            numbers.add(edges.size());
            for (int step = 0; step < edges.size(); step++) {
                numbers.add(edges.get(step));
            }
        }
    }

    @Override
    public void end(int node, int length, long paths) {
        if (isComplete()) {
            numbers.add(END, node);
            numbers.add(length, paths);
        }
    }

    void passOn(Search.Found found) {
        passOn(found, unused -> true);
    }

    /** Leaves out the paths that are not wanted, and returns those. */
    HeldResults passOn(Search.Found found, Predicate<IntArrayList> isWanted) {
        HeldResults others = new HeldResults();
        long[] held = numbers.buffer;
        int at = 0;
        while (at < numbers.size()) {
            int length = (int) held[at++];
            if (length == END) {
                found.end((int) held[at], (int) held[at + 1], held[at + 2]);
                at += 3;
            } else {
                path.elementsCount = 0;
                while (path.size() < length) {
                    path.add((int) held[at++]);
                }
                (isWanted.test(path) ? found : others).path(path);
            }
        }
        return others;
    }
}
