package org.flinkcypher.state.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.flinkcypher.state.column.ObjectCodec;

/** Writes one record batch with its schema, in which each column has the plainest type that holds its values. */
public final class ArrowWriter {
    static final byte[] FILE_MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);
    static final int CONTINUATION = -1;
    private static final int DECIMAL128_DIGITS = 38;

    private final ArrowRows rows;
    private final Map<String, String> metadata;
    private final ArrowKind[] kinds;
    private final BodyWriter body;

    public ArrowWriter(ArrowRows rows, Map<String, String> metadata, ObjectCodec objects) {
        this.rows = rows;
        this.metadata = new TreeMap<>(metadata);
        kinds = new ArrowKind[rows.columns().length];
        body = new BodyWriter(objects);
        if (rows.groups() != null) {
            body.addGroups(rows.groups(), rows.size());
        }
        for (int c = 0; c < kinds.length; c++) {
            kinds[c] = ArrowKind.of(rows.columns()[c]);
            body.addColumn(rows.columns()[c], kinds[c]);
        }
    }

    /** The IPC streaming format. */
    public byte[] toStream() {
        ByteBuffer schema = schemaMessage();
        ByteBuffer batch = batchMessage();
        byte[] bytes = new byte[streamLength(schema, batch)];
        putStream(wrap(bytes), schema, batch);
        return bytes;
    }

    /** The IPC file format: the stream, and a footer that indexes it. */
    public byte[] toFile() {
        ByteBuffer schema = schemaMessage();
        ByteBuffer batch = batchMessage();
        ByteBuffer footer = footer(8 + framedLength(schema), framedLength(batch));
        int footerLength = footer.remaining();
        byte[] bytes = new byte[8 + streamLength(schema, batch) + footerLength + 4 + FILE_MAGIC.length];
        ByteBuffer out = wrap(bytes);
        out.put(FILE_MAGIC).position(8);
        putStream(out, schema, batch);
        out.put(footer).putInt(footerLength).put(FILE_MAGIC);
        return bytes;
    }

    static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static int padded(int bytes) {
        return (bytes + 7) & ~7;
    }

    private static int framedLength(ByteBuffer message) {
        return 8 + padded(message.remaining());
    }

    private int streamLength(ByteBuffer schema, ByteBuffer batch) {
        return Math.addExact(framedLength(schema) + framedLength(batch) + 8, body.length());
    }

    private void putStream(ByteBuffer out, ByteBuffer schema, ByteBuffer batch) {
        for (ByteBuffer message : List.of(schema, batch)) {
            out.putInt(CONTINUATION).putInt(padded(message.remaining()));
            out.put(message).position(padded(out.position()));
        }
        for (byte[] buffer : body.buffers()) {
            out.put(buffer).position(padded(out.position()));
        }
        out.putInt(CONTINUATION).putInt(0);
    }

    private ByteBuffer schemaMessage() {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        return message(builder, MessageHeader.Schema, schema(builder), 0);
    }

    private ByteBuffer batchMessage() {
        // Flatbuffers are built back to front.
        FlatBufferBuilder builder = new FlatBufferBuilder();
        List<BodyWriter.Node> nodes = body.nodes();
        RecordBatch.startNodesVector(builder, nodes.size());
        for (int i = nodes.size() - 1; i >= 0; i--) {
            FieldNode.createFieldNode(
                    builder, nodes.get(i).length(), nodes.get(i).nulls());
        }
        int nodeVector = builder.endVector();
        List<byte[]> buffers = body.buffers();
        RecordBatch.startBuffersVector(builder, buffers.size());
        int offset = body.length();
        for (int i = buffers.size() - 1; i >= 0; i--) {
            offset -= padded(buffers.get(i).length);
            Buffer.createBuffer(builder, offset, buffers.get(i).length);
        }
        int bufferVector = builder.endVector();
        RecordBatch.startRecordBatch(builder);
        RecordBatch.addLength(
                builder, rows.groups() == null ? rows.size() : rows.groups().keys().length);
        RecordBatch.addNodes(builder, nodeVector);
        RecordBatch.addBuffers(builder, bufferVector);
        return message(builder, MessageHeader.RecordBatch, RecordBatch.endRecordBatch(builder), body.length());
    }

    private static ByteBuffer message(FlatBufferBuilder builder, byte type, int header, int bodyLength) {
        builder.finish(Message.createMessage(builder, MetadataVersion.V5, type, header, bodyLength, 0));
        return builder.dataBuffer();
    }

    private ByteBuffer footer(int batchOffset, int batchMetadataLength) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int schema = schema(builder);
        Footer.startDictionariesVector(builder, 0);
        int dictionaries = builder.endVector();
        Footer.startRecordBatchesVector(builder, 1);
        Block.createBlock(builder, batchOffset, batchMetadataLength, body.length());
        int batches = builder.endVector();
        builder.finish(Footer.createFooter(builder, MetadataVersion.V5, schema, dictionaries, batches, 0));
        return builder.dataBuffer();
    }

    private int schema(FlatBufferBuilder builder) {
        int[] fields = new int[kinds.length];
        for (int c = 0; c < fields.length; c++) {
            int scale = kinds[c] == ArrowKind.DECIMAL128 ? ArrowKind.scaleOf(rows.columns()[c]) : 0;
            fields[c] = field(builder, rows.names().get(c), kinds[c].typeId, scale);
        }
        if (rows.groups() != null) {
            int row = field(builder, "item", Type.Struct_, 0, fields);
            fields = new int[] {field(builder, "key", Type.Int, 0), field(builder, "rows", Type.List, 0, row)};
        }
        int fieldVector = Schema.createFieldsVector(builder, fields);
        int[] entries = new int[metadata.size()];
        int count = 0;
        for (Map.Entry<String, String> entry : metadata.entrySet()) {
            entries[count++] = KeyValue.createKeyValue(
                    builder, builder.createString(entry.getKey()), builder.createString(entry.getValue()));
        }
        int entryVector = Schema.createCustomMetadataVector(builder, entries);
        return Schema.createSchema(builder, Endianness.Little, fieldVector, entryVector, 0);
    }

    private static int field(FlatBufferBuilder builder, String name, byte typeId, int scale, int... children) {
        int nameOffset = builder.createString(name);
        int childVector = Field.createChildrenVector(builder, children);
        int type = switch (typeId) {
            case Type.Int -> Int.createInt(builder, Long.SIZE, true);
            case Type.FloatingPoint -> FloatingPoint.createFloatingPoint(builder, Precision.DOUBLE);
            case Type.Decimal -> Decimal.createDecimal(builder, DECIMAL128_DIGITS, scale, 2 * Long.SIZE);
            default -> {
                builder.startTable(0);
                yield builder.endTable();
            }
        };
        return Field.createField(builder, nameOffset, true, typeId, type, 0, childVector, 0);
    }
}
