package org.flinkcypher.jobs.source.reader;

import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.function.BiConsumerWithException;
import org.apache.flink.util.function.FunctionWithException;

/** The versioned bytes of a file source's checkpoint. */
record StateFormat<T>(
        BiConsumerWithException<T, DataOutputView, IOException> writer,
        FunctionWithException<DataInputView, T, IOException> reader)
        implements SimpleVersionedSerializer<T> {
    private static final int VERSION = 1;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(T state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        writer.accept(state, out);
        return out.getCopyOfBuffer();
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new IOException("The file source's state has version " + version + ", from a later release");
        }
        return reader.apply(new DataInputDeserializer(bytes));
    }
}
