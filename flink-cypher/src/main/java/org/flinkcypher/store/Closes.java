package org.flinkcypher.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.store.StoreMessage.Close;
import org.jspecify.annotations.Nullable;

/**
 * The clock's orders that have yet to be carried out.
 *
 * <p>A close begins once the marks that it relies on have come and the close before it has been reached. All subtasks so
 * apply its commits at the same frontier, which keeps a transaction whole.
 */
final class Closes {
    private final Readers readers;
    private final Queue<Close> waiting;
    private @Nullable Close current;

    Closes(Readers readers, List<Close> restored) {
        this.readers = readers;
        waiting = new ArrayDeque<>(restored);
    }

    void add(Close close) {
        waiting.add(close);
    }

    /** The close that has begun, and lies past the frontier. */
    @Nullable
    Close current() {
        return current;
    }

    boolean hasWork() {
        return current != null || nextCanBegin();
    }

    /** Hands over the commits of each close that can begin, and returns whether there was one. */
    boolean begin(long frontier, Consumer<List<Commit>> commits) {
        boolean began = false;
        while (current == null && nextCanBegin()) {
            Close close = waiting.remove();
            commits.accept(close.commits());
            current = new Close(close.from(), close.through(), Map.of(), List.of());
            reached(frontier);
            began = true;
        }
        return began;
    }

    void reached(long frontier) {
        if (current != null && current.through() <= frontier) {
            current = null;
        }
    }

    /** A close and its marks left the clock and the readers before the same barrier, so a checkpoint holds no marks. */
    void requireMarks() {
        if (!waiting.stream().allMatch(close -> readers.haveReached(close.reliesOn()))) {
            throw new IllegalStateException("A checkpoint's barrier overtook a source's mark: it was not aligned");
        }
    }

    List<Close> left() {
        List<Close> left = new ArrayList<>(waiting);
        if (current != null) {
            left.add(0, current);
        }
        return left;
    }

    private boolean nextCanBegin() {
        return !waiting.isEmpty() && readers.haveReached(waiting.element().reliesOn());
    }
}
