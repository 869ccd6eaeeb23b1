package org.flinkcypher.state.packed;

import java.io.DataInput;
import java.io.IOException;
import java.util.Arrays;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.ObjectCodec;

/** Reads the batches in savepoints of release 0.1.0. None is empty. */
final class FormatOneBatches {
    private static final byte TAG_FOR_EACH_ROW = -1;

    private FormatOneBatches() {}

    static Batch read(DataInput in, ObjectCodec objects) throws IOException {
        Column[] columns = new Column[in.readInt()];
        int size = in.readInt();
        long[] weights = readLongs(size, in);
        for (int c = 0; c < columns.length; c++) {
            byte commonTag = in.readByte();
            long[] bits = readLongs(size, in);
            columns[c] = new Column(size);
            for (long value : bits) {
                byte tag = commonTag == TAG_FOR_EACH_ROW ? in.readByte() : commonTag;
                columns[c].addTagged(tag, value, tag == Column.OBJECT ? objects.read(in) : null);
            }
        }
        return new Batch(columns, weights, size);
    }

    private static long[] readLongs(int size, DataInput in) throws IOException {
        long[] values = new long[size];
        if (in.readBoolean()) {
            Arrays.fill(values, in.readLong());
        } else {
            for (int row = 0; row < size; row++) {
                values[row] = Long.reverseBytes(in.readLong());
            }
        }
        return values;
    }
}
