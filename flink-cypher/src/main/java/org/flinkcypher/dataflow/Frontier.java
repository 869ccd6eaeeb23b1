package org.flinkcypher.dataflow;

import com.google.common.primitives.Longs;
import java.util.BitSet;
import org.flinkcypher.graph.Snapshots;

/** How far all the workers have got, as one subtask of the result hears it. */
public final class Frontier {
    private long[] closed = {Snapshots.INITIAL};
    private final BitSet reported = new BitSet();

    public void note(ResultPacket packet) {
        Long through = packet.closedThrough();
        if (through != null) {
            if (reported.isEmpty()) {
                closed = new long[packet.senders()];
            }
            closed[packet.sender()] = through;
            reported.set(packet.sender());
        }
    }

    /** Whether every worker has finished the initial snapshot. Until then {@link #closedThrough()} means nothing. */
    public boolean hasStarted() {
        return reported.cardinality() == closed.length;
    }

    public long closedThrough() {
        return Longs.min(closed);
    }
}
