package org.flinkcypher.jobs.serve.bolt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one message of PackStream. No size that it claims is believed beyond the bytes that are there. */
final class PackStreamReader {
    private static final int MOST_DEPTH = 64;

    private final ByteBuffer in;
    private final boolean takesElements;

    private PackStreamReader(ByteBuffer in, boolean takesElements) {
        this.in = in;
        this.takesElements = takesElements;
    }

    /** @param takesElements whether it may hold nodes, relationships and paths, as only a server's messages do */
    static Structure read(byte[] bytes, boolean takesElements) throws ProtocolException {
        PackStreamReader reader = new PackStreamReader(ByteBuffer.wrap(bytes), takesElements);
        try {
            if (reader.value(0) instanceof Structure message && !reader.in.hasRemaining()) {
                return message;
            }
            throw new ProtocolException("A message must be one structure");
        } catch (BufferUnderflowException cutShort) {
            throw new ProtocolException("A message ends inside a value");
        }
    }

    private @Nullable Object value(int depth) throws ProtocolException {
        if (depth > MOST_DEPTH) {
            throw new ProtocolException("A value may nest at most " + MOST_DEPTH + " levels deep");
        }
        byte first = in.get();
        int marker = Byte.toUnsignedInt(first);
        if (first >= Markers.LEAST_TINY_INT) {
            return (long) first;
        } else if (marker < Markers.NULL) {
            return sized(marker & 0xF0, marker & 0x0F, depth);
        }
        return switch (marker) {
            case Markers.NULL -> null;
            case Markers.FLOAT -> in.getDouble();
            case Markers.FALSE -> false;
            case Markers.TRUE -> true;
            case Markers.INT_8 -> (long) in.get();
            case Markers.INT_16 -> (long) in.getShort();
            case Markers.INT_32 -> (long) in.getInt();
            case Markers.INT_64 -> in.getLong();
            default -> sized(marker & ~3, size(marker & 3), depth);
        };
    }

    private int size(int form) throws ProtocolException {
        long size = switch (form) {
            case 0 -> Byte.toUnsignedLong(in.get());
            case 1 -> Short.toUnsignedLong(in.getShort());
            case 2 -> Integer.toUnsignedLong(in.getInt());
            default -> throw new ProtocolException("A value has an unknown marker");
        };
        if (size > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) size;
    }

    private Object sized(int kind, int size, int depth) throws ProtocolException {
        return switch (kind) {
            case Markers.TINY_STRING, Markers.STRING -> text(size);
            case Markers.TINY_LIST, Markers.LIST -> items(size, depth);
            case Markers.TINY_MAP, Markers.MAP -> entries(size, depth);
            // Cypher here has no type for bytes.
            case Markers.BYTES ->
                Bytes.asList(bytes(size)).stream().map(Byte::longValue).toList();
            case Markers.STRUCTURE -> {
                Structure structure = new Structure(Byte.toUnsignedInt(in.get()), items(size, depth));
                yield depth == 0 ? structure : BoltValues.fromBolt(structure, takesElements);
            }
            default -> throw new ProtocolException("A value has an unknown marker");
        };
    }

    private byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        in.get(bytes);
        return bytes;
    }

    private String text(int size) throws ProtocolException {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(size))).toString();
        } catch (CharacterCodingException e) {
            throw new ProtocolException("A string is not UTF-8");
        }
    }

    private List<@Nullable Object> items(int size, int depth) throws ProtocolException {
        List<@Nullable Object> items = new ArrayList<>();
        while (items.size() < size) {
            items.add(value(depth + 1));
        }
        return items;
    }

    private Map<String, @Nullable Object> entries(int size, int depth) throws ProtocolException {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (int left = size; left > 0; left--) {
            if (!(value(depth + 1) instanceof String key)) {
                throw new ProtocolException("The key of a map must be a string");
            }
            entries.put(key, value(depth + 1));
        }
        return entries;
    }
}
