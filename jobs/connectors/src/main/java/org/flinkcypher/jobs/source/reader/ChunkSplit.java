package org.flinkcypher.jobs.source.reader;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * One part of some {@link Parts}.
 *
 * @param plan the plan's fingerprint
 * @param position of the last record that was emitted, or 0
 */
record ChunkSplit(long plan, int part, long position) implements SourceSplit {
    static final StateFormat<ChunkSplit> FORMAT = new StateFormat<>(ChunkSplit::write, ChunkSplit::read);
    static final StateFormat<List<ChunkSplit>> LIST_FORMAT =
            new StateFormat<>(ChunkSplit::writeAll, ChunkSplit::readAll);

    @Override
    public String splitId() {
        return Integer.toString(part);
    }

    private void write(DataOutputView out) throws IOException {
        out.writeLong(plan);
        out.writeInt(part);
        out.writeLong(position);
    }

    private static ChunkSplit read(DataInputView in) throws IOException {
        return new ChunkSplit(in.readLong(), in.readInt(), in.readLong());
    }

    private static void writeAll(List<ChunkSplit> splits, DataOutputView out) throws IOException {
        out.writeInt(splits.size());
        for (ChunkSplit split : splits) {
            split.write(out);
        }
    }

    private static List<ChunkSplit> readAll(DataInputView in) throws IOException {
        List<ChunkSplit> splits = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            splits.add(read(in));
        }
        return splits;
    }
}
