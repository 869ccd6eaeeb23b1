package org.flinkcypher.jobs.snapshot;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Ints;
import java.io.DataInput;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchCodec;
import org.flinkcypher.value.ValueCodec;

/**
 * Rows on their way to the subtask that writes them, which they travel to as bytes.
 *
 * @param rows the node by which they are grouped, and then the stored columns
 */
record Piece(int subtask, int table, Role role, Batch rows) {
    static final TypeInformation<byte[]> TYPE = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

    private static final BatchCodec CODEC = new BatchCodec(ValueCodec.INSTANCE);

    static Integer subtaskOf(byte[] bytes) {
        return Ints.fromByteArray(bytes);
    }

    static Piece of(byte[] bytes) throws IOException {
        DataInput in = ByteStreams.newDataInput(bytes);
        return new Piece(in.readInt(), in.readInt(), Role.values()[in.readByte()], CODEC.read(in));
    }

    byte[] toBytes() throws IOException {
        ByteArrayDataOutput out = ByteStreams.newDataOutput(Long.BYTES * rows.size() * rows.width());
        out.writeInt(subtask);
        out.writeInt(table);
        out.writeByte(role.ordinal());
        CODEC.write(rows, out);
        return out.toByteArray();
    }
}
