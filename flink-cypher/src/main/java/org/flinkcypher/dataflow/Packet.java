package org.flinkcypher.dataflow;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchCodec;
import org.flinkcypher.value.ValueCodec;
import org.jspecify.annotations.Nullable;

/**
 * What one subtask of a stage tells one subtask of a later stage: rows, and how far it has got.
 *
 * @param closedThrough the sender has nothing more for this snapshot or any before it; null during the initial one
 */
public record Packet(
        int stage,
        int subtask,
        int fromStage,
        int fromSubtask,
        List<Part> parts,
        @Nullable Long closedThrough) {

    private static final BatchCodec BATCHES = new BatchCodec(ValueCodec.INSTANCE);

    /**
     * Rows for one port of a step or, in the result stage, for a query.
     *
     * @param rows null where the sender has ended this port's initial snapshot
     */
    public record Part(
            long time, int target, int port, @Nullable Batch rows) {
        /** The target of rows that are {@link Fault}s. */
        static final int FAULTS = -1;

        /** The target of rows that hold a step's number, with the change in its number of faults as their weight. */
        static final int FAULT_COUNTS = -2;
    }

    public void write(DataOutput out) throws IOException {
        out.writeInt(stage);
        out.writeInt(subtask);
        out.writeInt(fromStage);
        out.writeInt(fromSubtask);
        out.writeBoolean(closedThrough != null);
        if (closedThrough != null) {
            out.writeLong(closedThrough);
        }
        out.writeInt(parts.size());
        for (Part part : parts) {
            out.writeLong(part.time());
            out.writeInt(part.target());
            out.writeInt(part.port());
            Batch rows = part.rows();
            out.writeBoolean(rows != null);
            if (rows != null) {
                BATCHES.write(rows, out);
            }
        }
    }

    public static Packet read(DataInput in) throws IOException {
        int stage = in.readInt();
        int subtask = in.readInt();
        int fromStage = in.readInt();
        int fromSubtask = in.readInt();
        Long closedThrough = in.readBoolean() ? in.readLong() : null;
        int count = in.readInt();
        List<Part> parts = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            parts.add(new Part(in.readLong(), in.readInt(), in.readInt(), in.readBoolean() ? BATCHES.read(in) : null));
        }
        return new Packet(stage, subtask, fromStage, fromSubtask, parts, closedThrough);
    }
}
