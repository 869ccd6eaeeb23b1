package org.flinkcypher.jobs.snapshot;

import java.io.IOException;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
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

    static Integer subtaskOf(byte[] bytes) throws IOException {
        return new DataInputDeserializer(bytes).readInt();
    }

    static Piece of(byte[] bytes) throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        return new Piece(in.readInt(), in.readInt(), Role.values()[in.readByte()], CODEC.read(in));
    }

    byte[] toBytes() throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(Long.BYTES * rows.size() * rows.width());
        out.writeInt(subtask);
        out.writeInt(table);
        out.writeByte(role.ordinal());
        CODEC.write(rows, out);
        return out.getCopyOfBuffer();
    }
}
