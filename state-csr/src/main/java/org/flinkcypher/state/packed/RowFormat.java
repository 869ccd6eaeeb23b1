package org.flinkcypher.state.packed;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Where the fields of a packed row lie. They follow its flags without a gap. */
final class RowFormat {
    static final int FLAG_BITS = 3;

    final FieldFormat[] fields;
    final int[] offsets;
    final int rowBits;

    RowFormat(FieldFormat[] fields) {
        this.fields = fields;
        offsets = new int[fields.length];
        int end = FLAG_BITS;
        for (int field = 0; field < fields.length; field++) {
            offsets[field] = end;
            end += fields[field].width;
        }
        rowBits = end;
    }

    /** Whether rows of the other format can be read in this one as they are. */
    boolean reads(RowFormat other) {
        for (int field = 0; field < fields.length; field++) {
            if (!fields[field].reads(other.fields[field])) {
                return false;
            }
        }
        return true;
    }

    void write(DataOutput out) throws IOException {
        for (FieldFormat field : fields) {
            field.write(out);
        }
    }

    static RowFormat read(DataInput in, int width) throws IOException {
        FieldFormat[] fields = new FieldFormat[width];
        for (int field = 0; field < width; field++) {
            fields[field] = FieldFormat.read(in);
        }
        return new RowFormat(fields);
    }
}
