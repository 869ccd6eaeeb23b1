package org.flinkcypher.jobs.kafka;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.flinkcypher.jobs.kafka.log.SequencerState;

/**
 * How far the topics of a graph's databases have been read. It is stored as JSON under these names.
 *
 * @param partitions by the name of each topic's source, and for transaction topics by {@link Companions}' name for them
 */
record DatabaseSplit(Map<String, List<PartitionSplit>> partitions, SequencerState sequencer) implements SourceSplit {
    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    @Override
    public String splitId() {
        return "databases";
    }

    byte[] encode() {
        try {
            return JSON.writeValueAsBytes(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static DatabaseSplit decode(byte[] bytes) throws IOException {
        return JSON.readValue(bytes, DatabaseSplit.class);
    }

    static final class Serializer implements SimpleVersionedSerializer<DatabaseSplit> {
        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(DatabaseSplit split) {
            return split.encode();
        }

        @Override
        public DatabaseSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version > VERSION) {
                throw new IOException("This release cannot read the position of change events of version " + version);
            }
            return decode(bytes);
        }
    }

    /** For the enumerator, which holds the one split until the reader has asked for it. */
    static final class UnassignedSerializer implements SimpleVersionedSerializer<List<DatabaseSplit>> {
        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(List<DatabaseSplit> splits) {
            return splits.isEmpty() ? new byte[0] : splits.get(0).encode();
        }

        @Override
        public List<DatabaseSplit> deserialize(int version, byte[] bytes) throws IOException {
            return bytes.length == 0 ? List.of() : List.of(new Serializer().deserialize(version, bytes));
        }
    }
}
