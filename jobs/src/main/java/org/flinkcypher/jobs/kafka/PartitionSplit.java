package org.flinkcypher.jobs.kafka;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.flinkcypher.graph.change.Progress;

/**
 * How far one partition has been read.
 *
 * @param topicId tells the topic from a later one of the same name, whose offsets mean something else
 * @param offset of the next record, or {@link #BEGINNING}
 * @param end the offset at which reading stops, or {@link #ENDLESS}
 * @param newestTime of all changes so far, but those in the future
 * @param previousTime what the decoder made of the last record's time
 * @param initialReadTime of the newest row of a database's initial read
 */
record PartitionSplit(
        String topicId, int partition, long offset, long end, long newestTime, long previousTime, long initialReadTime)
        implements SourceSplit, Serializable {
    static final long BEGINNING = -1;
    static final long ENDLESS = Long.MAX_VALUE;

    private static final int VERSION = 1;

    static PartitionSplit unread(String topicId, int partition, long end) {
        return new PartitionSplit(
                topicId, partition, BEGINNING, end, Progress.NO_TIME, Progress.NO_TIME, Progress.NO_TIME);
    }

    @Override
    public String splitId() {
        return Integer.toString(partition);
    }

    private void write(DataOutputSerializer out) throws IOException {
        out.writeUTF(topicId);
        out.writeInt(partition);
        out.writeLong(offset);
        out.writeLong(end);
        out.writeLong(newestTime);
        out.writeLong(previousTime);
        out.writeLong(initialReadTime);
    }

    private static PartitionSplit read(DataInputDeserializer in) throws IOException {
        return new PartitionSplit(
                in.readUTF(), in.readInt(), in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
    }

    private static DataInputDeserializer open(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new IOException("This release cannot read a topic's position of version " + version);
        }
        return new DataInputDeserializer(bytes);
    }

    static final class Serializer implements SimpleVersionedSerializer<PartitionSplit> {
        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(PartitionSplit split) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(64);
            split.write(out);
            return out.getCopyOfBuffer();
        }

        @Override
        public PartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            return read(open(version, bytes));
        }
    }

    /** The enumerator's state: how many partitions it knows, and those of them that no reader has. */
    record Known(int partitions, List<PartitionSplit> unassigned) {}

    static final class KnownSerializer implements SimpleVersionedSerializer<Known> {
        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(Known known) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(64);
            out.writeInt(known.partitions());
            for (PartitionSplit split : known.unassigned()) {
                split.write(out);
            }
            return out.getCopyOfBuffer();
        }

        @Override
        public Known deserialize(int version, byte[] bytes) throws IOException {
            DataInputDeserializer in = open(version, bytes);
            int partitions = in.readInt();
            List<PartitionSplit> unassigned = new ArrayList<>();
            while (in.available() > 0) {
                unassigned.add(read(in));
            }
            return new Known(partitions, unassigned);
        }
    }
}
