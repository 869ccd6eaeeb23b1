package org.flinkcypher.jobs.serve.link;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.DataInput;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchCodec;
import org.flinkcypher.value.ValueCodec;

/** Writes commands and events as Java's serialization does, which Flink's REST calls use anyway, but rows and values in our codecs. */
final class Wire extends ObjectOutputStream {
    private static final BatchCodec BATCHES = new BatchCodec(ValueCodec.INSTANCE);

    private record Encoded(boolean isBatch, byte[] bytes) implements Serializable {
        private Object readResolve() throws ObjectStreamException {
            DataInput in = ByteStreams.newDataInput(bytes);
            try {
                return isBatch ? BATCHES.read(in) : QueryRequest.of(ValueCodec.INSTANCE.read(in));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    Wire(OutputStream out) throws IOException {
        super(out);
        enableReplaceObject(true);
    }

    void send(Object message) throws IOException {
        // First, so that a reader needs no byte after a message to return it.
        reset();
        writeObject(message);
        flush();
    }

    @Override
    protected Object replaceObject(Object part) throws IOException {
        if (!(part instanceof Batch || part instanceof QueryRequest)) {
            return part;
        }
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        if (part instanceof Batch rows) {
            BATCHES.write(rows, out);
        } else {
            ValueCodec.INSTANCE.write(((QueryRequest) part).toValue(), out);
        }
        return new Encoded(part instanceof Batch, out.toByteArray());
    }
}
