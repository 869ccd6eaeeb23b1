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
 * What one worker tells one subtask of the result about one plan: rows, and how far it has got.
 *
 * @param closedThrough the worker has nothing more for this snapshot or any before it; null during the initial one
 */
public record ResultPacket(
        int subtask,
        int receivers,
        int sender,
        int senders,
        int plan,
        List<Part> parts,
        @Nullable Long closedThrough) {
    private static final BatchCodec BATCHES = new BatchCodec(ValueCodec.INSTANCE);

    /** Rows of the query with the number {@code target}. */
    public record Part(long time, int target, Batch rows) {
        /** The target of rows that are {@link Fault}s. */
        public static final int FAULTS = -1;

        /** The target of rows that hold a step's number, with the change in its number of faults as their weight. */
        public static final int FAULT_COUNTS = -2;

        /** The target of the one row of a {@link PlanReport}. */
        public static final int REPORT = -3;
    }

    public void write(DataOutput out) throws IOException {
        for (int number : new int[] {subtask, receivers, sender, senders, plan, parts.size()}) {
            out.writeInt(number);
        }
        for (Part part : parts) {
            out.writeLong(part.time());
            out.writeInt(part.target());
            BATCHES.write(part.rows(), out);
        }
        out.writeBoolean(closedThrough != null);
        if (closedThrough != null) {
            out.writeLong(closedThrough);
        }
    }

    public static ResultPacket read(DataInput in) throws IOException {
        return new ResultPacket(
                in.readInt(),
                in.readInt(),
                in.readInt(),
                in.readInt(),
                in.readInt(),
                readParts(in),
                in.readBoolean() ? in.readLong() : null);
    }

    private static List<Part> readParts(DataInput in) throws IOException {
        List<Part> parts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            parts.add(new Part(in.readLong(), in.readInt(), BATCHES.read(in)));
        }
        return parts;
    }
}
