package org.flinkcypher.value;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.flinkcypher.state.column.ObjectCodec;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a value, in state and on the network. Each value starts with a tag, which is also its version: a tag's
 * layout never changes, and a new layout takes a new tag. Identical values give identical bytes.
 */
public enum ValueCodec implements ObjectCodec, Serializable {
    INSTANCE;

    private static final int NULL = 0;
    private static final int FALSE = 1;
    private static final int TRUE = 2;
    private static final int INTEGER = 3;
    private static final int FLOAT = 4;
    private static final int STRING = 5;
    private static final int LIST = 6;
    private static final int MAP = 7;
    private static final int NODE = 8;
    private static final int RELATIONSHIP = 9;
    private static final int PATH = 10;
    private static final int DATE = 11;
    private static final int LOCAL_TIME = 12;
    private static final int TIME = 13;
    private static final int LOCAL_DATE_TIME = 14;
    private static final int DATE_TIME = 15;
    private static final int DURATION = 16;
    private static final int PACKED_ROWS = 17;
    private static final int DECIMAL = 18;
    private static final int POINT = 19;

    @Override
    public void write(Object value, DataOutput out) throws IOException {
        writeNullable(value, out);
    }

    @Override
    public Object read(DataInput in) throws IOException {
        Object value = readNullable(in);
        if (value == null) {
            throw new IOException("Found a null where a value was written");
        }
        return value;
    }

    public void writeNullable(@Nullable Object value, DataOutput out) throws IOException {
        if (value == null) {
            out.writeByte(NULL);
        } else if (value instanceof String string) {
            out.writeByte(STRING);
            writeString(string, out);
        } else if (value instanceof Long number) {
            out.writeByte(INTEGER);
            out.writeLong(number);
        } else if (value instanceof Double number) {
            out.writeByte(FLOAT);
            out.writeDouble(number);
        } else if (value instanceof BigDecimal number) {
            out.writeByte(DECIMAL);
            writeDecimal(number, out);
        } else if (value instanceof Boolean truth) {
            out.writeByte(truth ? TRUE : FALSE);
        } else if (value instanceof RowsValue rows) {
            out.writeByte(PACKED_ROWS);
            rows.write(out);
        } else if (value instanceof List<?> list) {
            out.writeByte(LIST);
            writeList(list, out);
        } else if (value instanceof Map<?, ?> map) {
            out.writeByte(MAP);
            writeMap(map, out);
        } else if (value instanceof NodeValue node) {
            out.writeByte(NODE);
            out.writeLong(node.id());
            writeList(node.labels(), out);
            writeMap(node.properties(), out);
        } else if (value instanceof RelationshipValue relationship) {
            out.writeByte(RELATIONSHIP);
            out.writeLong(relationship.id());
            writeString(relationship.type(), out);
            out.writeLong(relationship.start());
            out.writeLong(relationship.end());
            writeMap(relationship.properties(), out);
        } else if (value instanceof PathValue path) {
            out.writeByte(PATH);
            writeList(path.nodes(), out);
            writeList(path.relationships(), out);
        } else if (value instanceof PointValue point) {
            out.writeByte(POINT);
            out.writeInt(point.system().srid);
            out.writeDouble(point.x());
            out.writeDouble(point.y());
            out.writeDouble(point.z());
        } else {
            writeTemporal(value, out);
        }
    }

    private static void writeTemporal(Object value, DataOutput out) throws IOException {
        if (value instanceof ZonedDateTime time) {
            out.writeByte(DATE_TIME);
            out.writeLong(time.toEpochSecond());
            out.writeInt(time.getNano());
            writeString(time.getZone().getId(), out);
        } else if (value instanceof LocalDate date) {
            out.writeByte(DATE);
            out.writeLong(date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            out.writeByte(LOCAL_DATE_TIME);
            out.writeLong(time.toEpochSecond(ZoneOffset.UTC));
            out.writeInt(time.get(ChronoField.NANO_OF_SECOND));
        } else if (value instanceof LocalTime time) {
            out.writeByte(LOCAL_TIME);
            out.writeLong(time.toNanoOfDay());
        } else if (value instanceof OffsetTime time) {
            out.writeByte(TIME);
            out.writeLong(time.toLocalTime().toNanoOfDay());
            out.writeInt(time.getOffset().getTotalSeconds());
        } else if (value instanceof DurationValue duration) {
            out.writeByte(DURATION);
            out.writeLong(duration.months());
            out.writeLong(duration.days());
            out.writeLong(duration.seconds());
            out.writeInt(duration.nanos());
        } else {
            throw new IllegalArgumentException("Not a Cypher value: " + value.getClass());
        }
    }

    public @Nullable Object readNullable(DataInput in) throws IOException {
        int tag = in.readUnsignedByte();
        return switch (tag) {
            case NULL -> null;
            case FALSE -> false;
            case TRUE -> true;
            case INTEGER -> in.readLong();
            case FLOAT -> in.readDouble();
            case DECIMAL -> readDecimal(in);
            case STRING -> readString(in);
            case LIST -> readList(Object.class, in);
            case MAP -> readMap(in);
            case NODE -> new NodeValue(in.readLong(), readList(String.class, in), readMap(in));
            case RELATIONSHIP ->
                new RelationshipValue(in.readLong(), readString(in), in.readLong(), in.readLong(), readMap(in));
            case PATH -> new PathValue(readList(NodeValue.class, in), readList(RelationshipValue.class, in));
            case DATE -> LocalDate.ofEpochDay(in.readLong());
            case LOCAL_TIME -> LocalTime.ofNanoOfDay(in.readLong());
            case TIME -> OffsetTime.of(LocalTime.ofNanoOfDay(in.readLong()), ZoneOffset.ofTotalSeconds(in.readInt()));
            case LOCAL_DATE_TIME -> LocalDateTime.ofEpochSecond(in.readLong(), in.readInt(), ZoneOffset.UTC);
            case DATE_TIME -> Instant.ofEpochSecond(in.readLong(), in.readInt()).atZone(ZoneId.of(readString(in)));
            case DURATION -> new DurationValue(in.readLong(), in.readLong(), in.readLong(), in.readInt());
            case POINT ->
                new PointValue(
                        PointValue.Reference.withSrid(in.readInt()).orElseThrow(),
                        in.readDouble(),
                        in.readDouble(),
                        in.readDouble());
            case PACKED_ROWS -> RowsValue.read(in);
            default -> throw new IOException("Unknown value tag " + tag + ": a later release may have written it");
        };
    }

    private static void writeDecimal(BigDecimal number, DataOutput out) throws IOException {
        byte[] unscaled = number.unscaledValue().toByteArray();
        writeSize(number.scale(), out);
        writeSize(unscaled.length, out);
        out.write(unscaled);
    }

    private static BigDecimal readDecimal(DataInput in) throws IOException {
        int scale = readSize(in);
        byte[] unscaled = new byte[readSize(in)];
        in.readFully(unscaled);
        return new BigDecimal(new BigInteger(unscaled), scale);
    }

    private void writeList(List<?> list, DataOutput out) throws IOException {
        writeSize(list.size(), out);
        for (Object item : list) {
            writeNullable(item, out);
        }
    }

    private <T> List<T> readList(Class<T> type, DataInput in) throws IOException {
        int size = readSize(in);
        List<T> list = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            list.add(type.cast(readNullable(in)));
        }
        return list;
    }

    private void writeMap(Map<?, ?> map, DataOutput out) throws IOException {
        writeSize(map.size(), out);
        if (map instanceof CompactMap sorted) {
            for (int place = 0; place < sorted.size(); place++) {
                writeString(sorted.keys().get(place), out);
                writeNullable(sorted.valueAt(place), out);
            }
            return;
        }
        Object[] keys = map.keySet().toArray();
        Arrays.sort(keys);
        for (Object key : keys) {
            writeString((String) key, out);
            writeNullable(map.get(key), out);
        }
    }

    private Map<String, Object> readMap(DataInput in) throws IOException {
        String[] keys = new String[readSize(in)];
        @Nullable Object[] values = new Object[keys.length];
        for (int place = 0; place < keys.length; place++) {
            keys[place] = readString(in);
            values[place] = readNullable(in);
        }
        return new CompactMap(keys, values);
    }

    /** UTF-8, or UTF-16 units where there are surrogates: UTF-8 would lose one that has no partner. */
    private static void writeString(String string, DataOutput out) throws IOException {
        for (int i = 0; i < string.length(); i++) {
            if (Character.isSurrogate(string.charAt(i))) {
                writeSize(string.length() << 1 | 1, out);
                out.writeChars(string);
                return;
            }
        }
        byte[] bytes = string.getBytes(StandardCharsets.UTF_8);
        writeSize(bytes.length << 1, out);
        out.write(bytes);
    }

    private static String readString(DataInput in) throws IOException {
        int header = readSize(in);
        if ((header & 1) == 0) {
            byte[] bytes = new byte[header >>> 1];
            in.readFully(bytes);
            return new String(bytes, StandardCharsets.UTF_8);
        }
        char[] units = new char[header >>> 1];
        for (int i = 0; i < units.length; i++) {
            units[i] = in.readChar();
        }
        return new String(units);
    }

    private static void writeSize(int size, DataOutput out) throws IOException {
        int rest = size;
        for (; (rest & ~0x7f) != 0; rest >>>= 7) {
            out.writeByte(rest | 0x80);
        }
        out.writeByte(rest);
    }

    private static int readSize(DataInput in) throws IOException {
        int size = 0;
        for (int shift = 0; ; shift += 7) {
            int part = in.readUnsignedByte();
            size |= (part & 0x7f) << shift;
            if (part < 0x80) {
                return size;
            }
        }
    }
}
