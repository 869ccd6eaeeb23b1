package org.flinkcypher.state.table;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.column.ObjectCodec;

/** A cell's mutable object, frozen as bytes so that a page can hold it. */
record EncodedState(byte[] bytes) implements Footprint {
    static EncodedState of(Object state, ObjectCodec codec) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            codec.write(state, new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new EncodedState(bytes.toByteArray());
    }

    Object decode(ObjectCodec codec) {
        try {
            return codec.read(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long retainedBytes() {
        return 32L + bytes.length;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof EncodedState state && Arrays.equals(bytes, state.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    /** Encodes mutable objects, frozen or not, as well as values. */
    record Codec(ObjectCodec values, ObjectCodec mutable) implements ObjectCodec {
        @Override
        public void write(Object cell, DataOutput out) throws IOException {
            Object value = cell instanceof DecodedState decoded ? decoded.encode(mutable) : cell;
            out.writeBoolean(value instanceof EncodedState);
            if (value instanceof EncodedState state) {
                out.writeInt(state.bytes.length);
                out.write(state.bytes);
            } else {
                values.write(value, out);
            }
        }

        @Override
        public Object read(DataInput in) throws IOException {
            if (!in.readBoolean()) {
                return values.read(in);
            }
            byte[] bytes = new byte[in.readInt()];
            in.readFully(bytes);
            return new EncodedState(bytes);
        }
    }
}
