package org.flinkcypher.jobs.kafka;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.flinkcypher.graph.change.Progress;

/**
 * How far one partition has been read.
 *
 * @param topicId tells the topic from a later one of the same name, whose offsets mean something else
 * @param offset of the next record, or {@link #BEGINNING}
 * @param end the offset at which reading stops, or {@link #ENDLESS}
 * @param newestTime of all changes so far, but those in the future
 * @param caughtUpAt when the reader last stood at the partition's end, or {@link Progress#NO_TIME}
 * @param begunAt when it was first read, or the same
 */
record PartitionSplit(
        String topicId, int partition, long offset, long end, long newestTime, long caughtUpAt, long begunAt)
        implements SourceSplit, Serializable {
    static final long BEGINNING = -1;
    static final long ENDLESS = Long.MAX_VALUE;

    private static final int VERSION = 2;

    static PartitionSplit unread(String topicId, int partition) {
        return new PartitionSplit(
                topicId, partition, BEGINNING, ENDLESS, Progress.NO_TIME, Progress.NO_TIME, Progress.NO_TIME);
    }

    /** One that was added to its topic while the job ran, and behind which the clock may therefore have gone on. */
    static PartitionSplit added(String topicId, int partition, long now) {
        return new PartitionSplit(topicId, partition, BEGINNING, ENDLESS, Progress.NO_TIME, now, now);
    }

    PartitionSplit from(long next) {
        return new PartitionSplit(topicId, partition, next, end, newestTime, caughtUpAt, begunAt);
    }

    PartitionSplit endingAt(long stop) {
        return new PartitionSplit(topicId, partition, offset, stop, newestTime, caughtUpAt, begunAt);
    }

    @Override
    public String splitId() {
        return Integer.toString(partition);
    }

    private void write(DataOutput out) throws IOException {
        out.writeUTF(topicId);
        out.writeInt(partition);
        out.writeLong(offset);
        out.writeLong(end);
        out.writeLong(newestTime);
        out.writeLong(caughtUpAt);
        out.writeLong(begunAt);
    }

    private static PartitionSplit read(DataInput in, int version) throws IOException {
        PartitionSplit read = new PartitionSplit(
                in.readUTF(), in.readInt(), in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
        // Version 1 ends with the time of the last record, which is all that is known of when the reader stood there.
        return version == 1
                ? new PartitionSplit(
                        read.topicId,
                        read.partition,
                        read.offset,
                        read.end,
                        read.newestTime,
                        read.caughtUpAt,
                        read.caughtUpAt)
                : read;
    }

    private static DataInputStream open(int version, byte[] bytes) throws IOException {
        if (version > VERSION) {
            throw new IOException("This release cannot read a topic's position of version " + version);
        }
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }

    static final class Serializer implements SimpleVersionedSerializer<PartitionSplit> {
        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(PartitionSplit split) throws IOException {
            ByteArrayDataOutput out = ByteStreams.newDataOutput();
            split.write(out);
            return out.toByteArray();
        }

        @Override
        public PartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            return read(open(version, bytes), version);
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
            ByteArrayDataOutput out = ByteStreams.newDataOutput();
            out.writeInt(known.partitions());
            for (PartitionSplit split : known.unassigned()) {
                split.write(out);
            }
            return out.toByteArray();
        }

        @Override
        public Known deserialize(int version, byte[] bytes) throws IOException {
            DataInputStream in = open(version, bytes);
            int partitions = in.readInt();
            List<PartitionSplit> unassigned = new ArrayList<>();
            while (in.available() > 0) {
                unassigned.add(read(in, version));
            }
            return new Known(partitions, unassigned);
        }
    }
}
