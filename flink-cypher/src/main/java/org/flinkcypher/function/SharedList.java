package org.flinkcypher.function;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An immutable stretch of an array that other lists may share, so that a {@code reduce} which appends, prepends or
 * takes tails is linear. The first list to grow into a free cell claims it; a later one copies.
 */
final class SharedList extends AbstractList<@Nullable Object> implements RandomAccess, Serializable {
    private static final long serialVersionUID = 1L;

    private final Cells cells;
    private final int from;
    private final int to;

    /** The cells from {@code low} up to {@code high} are claimed. */
    private record Cells(@Nullable Object[] items, AtomicInteger low, AtomicInteger high) {}

    private SharedList(Cells cells, int from, int to) {
        this.cells = cells;
        this.from = from;
        this.to = to;
    }

    static List<?> concat(List<?> left, List<?> right) {
        int size = Limits.checkItems((long) left.size() + right.size());
        if (left instanceof SharedList list
                && list.from + size <= list.cells.items.length
                && list.cells.high.compareAndSet(list.to, list.from + size)) {
            copy(right, list.cells, list.to);
            return new SharedList(list.cells, list.from, list.from + size);
        } else if (right instanceof SharedList list
                && list.to >= size
                && list.cells.low.compareAndSet(list.from, list.to - size)) {
            copy(left, list.cells, list.to - size);
            return new SharedList(list.cells, list.to - size, list.to);
        }
        int room = left instanceof SharedList || right instanceof SharedList ? size / 4 + 1 : 0;
        SharedList joined = claim(size, room);
        copy(left, joined.cells, room);
        copy(right, joined.cells, room + left.size());
        return joined;
    }

    /** Copies a short slice, which would otherwise keep a long array alive. */
    static List<?> slice(List<?> list, int from, int to) {
        if (list instanceof SharedList shared && to - from >= shared.cells.items.length / 4) {
            return new SharedList(shared.cells, shared.from + from, shared.from + to);
        }
        SharedList slice = claim(to - from, 0);
        copy(list.subList(from, to), slice.cells, 0);
        return slice;
    }

    private static SharedList claim(int size, int room) {
        Cells cells = new Cells(new Object[size + 2 * room], new AtomicInteger(room), new AtomicInteger(room + size));
        return new SharedList(cells, room, room + size);
    }

    private static void copy(List<?> source, Cells target, int at) {
        for (int i = 0; i < source.size(); i++) {
            target.items[at + i] = source.get(i);
        }
    }

    @Override
    public @Nullable Object get(int index) {
        return cells.items[from + Objects.checkIndex(index, to - from)];
    }

    @Override
    public int size() {
        return to - from;
    }

    private Object writeReplace() {
        return new ArrayList<>(this);
    }
}
