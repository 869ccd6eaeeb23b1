package org.flinkcypher.flink;

import java.util.List;
import java.util.Objects;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.store.Lag;
import org.jspecify.annotations.Nullable;

/** Carries the clock's pulses straight to the result, as packets that come from no worker. */
final class Pulses {
    static final OutputTag<ResultPacket> TAG = new OutputTag<>("pulses", InternalTypes.RESULT_PACKET);
    private static final int NO_WORKER = -1;

    private Pulses() {}

    static ResultPacket packet(Lag.Pulse pulse, int subtask, int receivers) {
        ResultPacket.Part time = new ResultPacket.Part(pulse.readAsOf(), 0, Batch.empty(0));
        return new ResultPacket(subtask, receivers, NO_WORKER, 0, 0, List.of(time), pulse.frontier());
    }

    static Lag.@Nullable Pulse in(ResultPacket packet) {
        return packet.sender() == NO_WORKER
                ? new Lag.Pulse(
                        Objects.requireNonNull(packet.closedThrough()),
                        packet.parts().get(0).time())
                : null;
    }
}
