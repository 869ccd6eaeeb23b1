package org.flinkcypher.jobs.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.compress.snappy.SnappyFramedInputStream;
import io.airlift.compress.snappy.SnappyFramedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.flinkcypher.jobs.output.Outgoing;
import org.jspecify.annotations.Nullable;

/** Records of one query as they wait in state for their checkpoint: packed and compressed. */
final class PackedRecords {
    private static final int FULL_BYTES = 1 << 18;
    private static final int ABSENT = -1;

    private final ByteArrayOutputStream chunk = new ByteArrayOutputStream(1 << 10);
    private final DataOutput records = new DataOutputStream(chunk);

    /** Returns the bytes of the record's key and value. */
    int add(Outgoing record) throws IOException {
        records.writeInt(record.partition() == null ? ABSENT : record.partition());
        return write(record.key()) + write(record.value());
    }

    private int write(@Nullable String text) throws IOException {
        if (text == null) {
            records.writeInt(ABSENT);
            return 0;
        }
        byte[] bytes = text.getBytes(UTF_8);
        records.writeInt(bytes.length);
        records.write(bytes);
        return bytes.length;
    }

    boolean isEmpty() {
        return chunk.size() == 0;
    }

    boolean isFull() {
        return chunk.size() >= FULL_BYTES;
    }

    /** Empties the chunk. */
    byte[] pack() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new SnappyFramedOutputStream(packed)) {
            chunk.writeTo(out);
        }
        chunk.reset();
        return packed.toByteArray();
    }

    /** The timestamp is left to the producer: with that of an old snapshot, a broker would delete the record at once. */
    static List<ProducerRecord<byte[], byte[]>> unpack(byte[] packed, String topic) throws IOException {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (InputStream unpacked = new SnappyFramedInputStream(new ByteArrayInputStream(packed))) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(unpacked.readAllBytes()));
            while (in.available() > 0) {
                int partition = in.readInt();
                records.add(new ProducerRecord<>(topic, partition == ABSENT ? null : partition, read(in), read(in)));
            }
        }
        return records;
    }

    private static byte @Nullable [] read(DataInput in) throws IOException {
        int length = in.readInt();
        if (length == ABSENT) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }
}
