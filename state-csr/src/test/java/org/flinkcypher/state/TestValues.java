package org.flinkcypher.state;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.flinkcypher.state.column.ObjectCodec;

/** Random values of every tag, many of which share their bits. */
public final class TestValues {
    /** Different objects with only two hashes among them. */
    public record Clash(int id) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Clash clash && clash.id == id;
        }

        @Override
        public int hashCode() {
            return id & 1;
        }
    }

    public static final ObjectCodec CODEC = new ObjectCodec() {
        @Override
        public void write(Object value, DataOutput out) throws IOException {
            out.writeBoolean(value instanceof String);
            if (value instanceof String text) {
                out.writeUTF(text);
            } else {
                out.writeInt(((Clash) value).id());
            }
        }

        @Override
        public Object read(DataInput in) throws IOException {
            return in.readBoolean() ? in.readUTF() : new Clash(in.readInt());
        }
    };

    private TestValues() {}

    public static Object any(Random random, int range) {
        return switch (random.nextInt(9)) {
            case 0 -> null;
            case 1 -> random.nextBoolean();
            case 2 -> random.nextInt(4) == 0 ? Double.NaN : (double) random.nextInt(range);
            case 3 -> List.of("", "é😀", "\uD800").get(random.nextInt(3)) + random.nextInt(range);
            case 4, 5 -> new Clash(random.nextInt(6));
            case 6 -> random.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE;
            default -> (long) random.nextInt(range) - 1;
        };
    }

    public static List<Object> row(Random random, int width, int range, boolean integersOnly) {
        List<Object> row = new ArrayList<>();
        for (int c = 0; c < width; c++) {
            row.add(integersOnly ? Long.valueOf(random.nextInt(range)) : any(random, range));
        }
        return row;
    }
}
