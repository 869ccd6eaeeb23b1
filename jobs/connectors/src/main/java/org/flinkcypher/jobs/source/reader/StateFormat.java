package org.flinkcypher.jobs.source.reader;

import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.function.BiConsumerWithException;
import org.apache.flink.util.function.BiFunctionWithException;
import org.apache.flink.util.function.FunctionWithException;

/** The versioned bytes of a file source's checkpoint. */
record StateFormat<T>(
        int version,
        BiConsumerWithException<T, DataOutputView, IOException> writer,
        BiFunctionWithException<DataInputView, Integer, T, IOException> reader)
        implements SimpleVersionedSerializer<T> {
    /** A format that has only ever had its first version. */
    StateFormat(
            BiConsumerWithException<T, DataOutputView, IOException> writer,
            FunctionWithException<DataInputView, T, IOException> reader) {
        this(1, writer, (in, unused) -> reader.apply(in));
    }

    @Override
    public int getVersion() {
        return version;
    }

    @Override
    public byte[] serialize(T state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        writer.accept(state, out);
        return out.getCopyOfBuffer();
    }

    @Override
    public T deserialize(int written, byte[] bytes) throws IOException {
        if (written > version) {
            throw new IOException("The file source's state has version " + written + ", from a later release");
        }
        return reader.apply(new DataInputDeserializer(bytes), written);
    }
}
