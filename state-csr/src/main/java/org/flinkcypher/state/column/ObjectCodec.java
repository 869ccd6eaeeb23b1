package org.flinkcypher.state.column;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Turns the objects in columns and cells into bytes and back. */
public interface ObjectCodec {
    void write(Object value, DataOutput out) throws IOException;

    Object read(DataInput in) throws IOException;
}
