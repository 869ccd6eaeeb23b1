package org.flinkcypher.dataflow;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.page.NettingBuffer;
import org.flinkcypher.state.page.StateSpace;

/** The rows of one kind that the result has received for snapshots that are still open, netted by snapshot. */
final class ArrivingRows {
    private static final String PREFIX = "arriving";

    private final StateSpace state;

    private final String name;
    private final int width;
    private final Function<Batch, long[]> routing;
    private final Map<Long, NettingBuffer> bySnapshot = new HashMap<>();

    /** Goes on with the rows that a checkpoint inside the initial snapshot had. */
    ArrivingRows(StateSpace state, String name, int width, Function<Batch, long[]> routing) {
        this.state = state;

        this.name = name;
        this.width = width;
        this.routing = routing;
        NettingBuffer initial = newBuffer(Snapshots.INITIAL);
        if (initial.restore()) {
            bySnapshot.put(Snapshots.INITIAL, initial);
        }
    }

    static void forgetAll(StateSpace state) {
        state.drop(name -> name.startsWith(PREFIX));
    }

    boolean isEmpty() {
        return bySnapshot.isEmpty();
    }

    void add(long time, Batch rows) {
        bySnapshot.computeIfAbsent(time, this::newBuffer).add(rows);
    }

    void drain(long time, Consumer<Batch> consumer) {
        NettingBuffer rows = bySnapshot.isEmpty() ? null : bySnapshot.remove(time);
        if (rows != null) {
            rows.drain(consumer);
        }
    }

    void spill() {
        bySnapshot.values().forEach(NettingBuffer::spill);
    }

    private NettingBuffer newBuffer(long time) {
        return new NettingBuffer(
                state, () -> PREFIX + (time == Snapshots.INITIAL ? "" : "@" + time) + name, width, routing);
    }
}
