package org.flinkcypher.jobs.serve.bolt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one message as PackStream. */
final class PackStreamWriter {
    private final ByteArrayDataOutput out = ByteStreams.newDataOutput();
    private final boolean keepsDecimals;

    private PackStreamWriter(boolean keepsDecimals) {
        this.keepsDecimals = keepsDecimals;
    }

    /** @param keepsDecimals as in {@link BoltValues#toBolt} */
    static byte[] pack(Structure message, boolean keepsDecimals) {
        PackStreamWriter packer = new PackStreamWriter(keepsDecimals);
        packer.write(message);
        return packer.out.toByteArray();
    }

    private void write(@Nullable Object value) {
        if (value == null) {
            out.writeByte(Markers.NULL);
        } else if (value instanceof Long integer) {
            writeInteger(integer);
        } else if (value instanceof String text) {
            byte[] bytes = text.getBytes(UTF_8);
            writeSize(Markers.TINY_STRING, Markers.STRING, bytes.length);
            out.write(bytes);
        } else if (value instanceof Double real) {
            out.writeByte(Markers.FLOAT);
            out.writeDouble(real);
        } else if (value instanceof Boolean truth) {
            out.writeByte(truth ? Markers.TRUE : Markers.FALSE);
        } else if (value instanceof List<?> items) {
            writeSize(Markers.TINY_LIST, Markers.LIST, items.size());
            items.forEach(this::write);
        } else if (value instanceof Map<?, ?> entries) {
            writeSize(Markers.TINY_MAP, Markers.MAP, entries.size());
            entries.forEach((key, item) -> {
                write(key);
                write(item);
            });
        } else if (value instanceof Structure structure) {
            out.writeByte(Markers.STRUCTURE + structure.fields().size());
            out.writeByte(structure.tag());
            structure.fields().forEach(this::write);
        } else {
            write(BoltValues.toBolt(value, keepsDecimals));
        }
    }

    private void writeInteger(long value) {
        if (value >= Markers.LEAST_TINY_INT && value <= Byte.MAX_VALUE) {
            out.writeByte((int) value);
        } else if (value == (byte) value) {
            out.writeByte(Markers.INT_8);
            out.writeByte((int) value);
        } else if (value == (short) value) {
            out.writeByte(Markers.INT_16);
            out.writeShort((int) value);
        } else if (value == (int) value) {
            out.writeByte(Markers.INT_32);
            out.writeInt((int) value);
        } else {
            out.writeByte(Markers.INT_64);
            out.writeLong(value);
        }
    }

    private void writeSize(int tiny, int marker, int size) {
        if (size < 1 << 4) {
            out.writeByte(tiny + size);
        } else if (size < 1 << 8) {
            out.writeByte(marker);
            out.writeByte(size);
        } else if (size < 1 << 16) {
            out.writeByte(marker + 1);
            out.writeShort(size);
        } else {
            out.writeByte(marker + 2);
            out.writeInt(size);
        }
    }
}
