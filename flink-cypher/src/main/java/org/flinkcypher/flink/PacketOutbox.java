package org.flinkcypher.flink;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.dataflow.Outbox;
import org.flinkcypher.dataflow.Packet;

/** Sends each packet to the side output of its stage. */
final class PacketOutbox implements Outbox {
    private final Output<StreamRecord<Packet>> output;
    private final Map<Integer, OutputTag<Packet>> tags = new HashMap<>();

    PacketOutbox(Output<StreamRecord<Packet>> output) {
        this.output = output;
    }

    static OutputTag<Packet> tag(int stage) {
        return new OutputTag<>("stage " + stage, InternalTypes.PACKET);
    }

    @Override
    public void send(Packet packet) {
        output.collect(tags.computeIfAbsent(packet.stage(), PacketOutbox::tag), new StreamRecord<>(packet));
    }
}
