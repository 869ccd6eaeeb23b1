package org.flinkcypher.flink;

import java.util.List;
import java.util.Objects;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.store.Lag;
import org.jspecify.annotations.Nullable;

/** Carries the clock's pulses straight to the result, as packets that come from no stage. */
final class Pulses {
    static final OutputTag<Packet> TAG = new OutputTag<>("pulses", InternalTypes.PACKET);

    private static final int NO_STAGE = -1;

    private Pulses() {}

    static Packet packet(Lag.Pulse pulse, int resultStage, int subtask) {
        return new Packet(
                resultStage,
                subtask,
                NO_STAGE,
                0,
                List.of(new Packet.Part(pulse.readAsOf(), 0, 0, null)),
                pulse.frontier());
    }

    static Lag.@Nullable Pulse in(Packet packet) {
        return packet.fromStage() == NO_STAGE
                ? new Lag.Pulse(
                        Objects.requireNonNull(packet.closedThrough()),
                        packet.parts().get(0).time())
                : null;
    }
}
