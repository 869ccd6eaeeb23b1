package org.flinkcypher.jobs.source.reader;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.jobs.source.file.DataFile;

/**
 * How far a followed folder has been read. It is the source's one split.
 *
 * @param begun each file that was begun and is still there, by its path below the folder
 * @param files how many files were ever begun
 * @param current the file under way, or empty
 * @param position of its last record that was emitted
 * @param caughtUpAt the newest event time when no settled file was last waiting
 * @param loaded whether that has happened, so that the initial graph is complete
 */
record FolderState(
        Map<String, Stamp> begun,
        int files,
        String current,
        long position,
        long newest,
        long caughtUpAt,
        boolean loaded)
        implements SourceSplit {
    static final FolderState FRESH = new FolderState(Map.of(), 0, "", 0, Progress.NO_TIME, Progress.NO_TIME, false);
    static final StateFormat<FolderState> FORMAT = new StateFormat<>(FolderState::write, FolderState::read);

    /** The enumerator holds the split only while it is fresh. */
    static final StateFormat<List<FolderState>> UNASSIGNED_FORMAT = new StateFormat<>(
            (splits, out) -> out.writeBoolean(splits.isEmpty()), in -> in.readBoolean() ? List.of() : List.of(FRESH));

    /** What tells a file from another of the same name. */
    record Stamp(long size, long modified, long checksum) {
        static Stamp of(DataFile file) {
            return new Stamp(file.size(), file.modified(), file.checksum());
        }
    }

    @Override
    public String splitId() {
        return "folder";
    }

    private void write(DataOutputView out) throws IOException {
        out.writeInt(begun.size());
        for (Map.Entry<String, Stamp> file : begun.entrySet()) {
            out.writeUTF(file.getKey());
            out.writeLong(file.getValue().size());
            out.writeLong(file.getValue().modified());
            out.writeLong(file.getValue().checksum());
        }
        out.writeInt(files);
        out.writeUTF(current);
        out.writeLong(position);
        out.writeLong(newest);
        out.writeLong(caughtUpAt);
        out.writeBoolean(loaded);
    }

    private static FolderState read(DataInputView in) throws IOException {
        Map<String, Stamp> begun = new LinkedHashMap<>();
        for (int count = in.readInt(); count > 0; count--) {
            begun.put(in.readUTF(), new Stamp(in.readLong(), in.readLong(), in.readLong()));
        }
        return new FolderState(
                begun, in.readInt(), in.readUTF(), in.readLong(), in.readLong(), in.readLong(), in.readBoolean());
    }
}
