package org.flinkcypher.dataflow;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.flinkcypher.graph.Snapshots;

/** How far all the senders to one subtask have got. */
final class Frontier {
    private final List<Integer> stages;
    private final int parallelism;
    private final long[] closed;
    private final BitSet reported = new BitSet();

    Frontier(List<Integer> stages, int parallelism) {
        this.stages = stages;
        this.parallelism = parallelism;
        closed = new long[stages.size() * parallelism];
        Arrays.fill(closed, Snapshots.INITIAL);
    }

    void note(Packet packet) {
        Long through = packet.closedThrough();
        if (through != null) {
            int sender = stages.indexOf(packet.fromStage()) * parallelism + packet.fromSubtask();
            closed[sender] = through;
            reported.set(sender);
        }
    }

    /** Whether every sender has finished the initial snapshot. Until then {@link #closedThrough()} means nothing. */
    boolean hasStarted() {
        return reported.cardinality() == closed.length;
    }

    long closedThrough() {
        long least = Snapshots.NEVER;
        for (long time : closed) {
            least = Math.min(least, time);
        }
        return least;
    }
}
