package org.flinkcypher.jobs.source.reader;

import com.google.common.base.Strings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileListing;

/**
 * How far a followed folder has been read. It is the source's one split.
 *
 * @param begun each file that was begun and is still there, by its path below the folder
 * @param files how many times a file was begun or read on
 * @param current the file under way, or empty
 * @param position of its last record that was emitted
 * @param caughtUpAt the newest event time when no settled file was last waiting
 * @param loaded whether that has happened, so that the initial graph is complete
 * @param place unknown in format 1
 * @param spellings of each column in the first file that had it
 */
record FolderState(
        Map<String, Stamp> begun,
        int files,
        String current,
        long position,
        long newest,
        long caughtUpAt,
        boolean loaded,
        FolderPlace place,
        List<String> spellings)
        implements SourceSplit {
    static final FolderState FRESH = new FolderState(
            Map.of(), 0, "", 0, Progress.NO_TIME, Progress.NO_TIME, false, FolderPlace.UNKNOWN, List.of());
    static final StateFormat<FolderState> FORMAT = new StateFormat<>(2, FolderState::write, FolderState::read);

    /** The enumerator holds the split only while it is fresh. */
    static final StateFormat<List<FolderState>> UNASSIGNED_FORMAT = new StateFormat<>(
            (splits, out) -> out.writeBoolean(splits.isEmpty()), in -> in.readBoolean() ? List.of() : List.of(FRESH));

    /** The name of a followed path that is itself a file. */
    private static final String ITSELF = ".";

    /** The bytes of a file that have been read, which tell it from another of the same name. */
    record Stamp(long size, long modified, long checksum) {
        static Stamp of(DataFile file) {
            return new Stamp(file.size(), file.modified(), file.checksum());
        }

        /** A file that was touched, copied or appended to has another time, so then its contents decide. */
        boolean isStartOf(DataFile file) {
            return (file.size() == size && file.modified() == modified)
                    || (file.size() >= size && file.prefix(size).checksum() == checksum);
        }
    }

    /** The files that are there now, in order, by the part of their path that the source does not fix. */
    static Map<String, DataFile> list(FileSet set) {
        Path folder = new Path(set.path());
        Map<String, DataFile> files = new LinkedHashMap<>();
        try {
            for (DataFile file : FileListing.list(folder)) {
                String path = file.path().getPath();
                int fixed = Strings.commonPrefix(folder.getPath() + "/", path).lastIndexOf('/') + 1;
                files.put(path.equals(folder.getPath()) ? ITSELF : path.substring(fixed), file);
            }
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        return files;
    }

    /** In format 1 the name of a file began with that of the followed folder, unless that was a glob. */
    FolderState upgraded(FileSet set) {
        if (!place.equals(FolderPlace.UNKNOWN) || FileListing.isGlob(new Path(set.path()))) {
            return this;
        }
        UnaryOperator<String> below = name -> name.contains("/") ? name.substring(name.indexOf('/') + 1) : ITSELF;
        Map<String, Stamp> renamed = new LinkedHashMap<>();
        begun.forEach((name, stamp) -> renamed.put(below.apply(name), stamp));
        return new FolderState(
                renamed,
                files,
                current.isEmpty() ? "" : below.apply(current),
                position,
                newest,
                caughtUpAt,
                loaded,
                FolderPlace.of(set),
                spellings);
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
        out.writeUTF(place.path());
        out.writeUTF(place.inode());
        out.writeInt(spellings.size());
        for (String column : spellings) {
            StringValue.writeString(column, out);
        }
    }

    private static FolderState read(DataInputView in, int version) throws IOException {
        Map<String, Stamp> begun = new LinkedHashMap<>();
        for (int count = in.readInt(); count > 0; count--) {
            begun.put(in.readUTF(), new Stamp(in.readLong(), in.readLong(), in.readLong()));
        }
        return new FolderState(
                begun,
                in.readInt(),
                in.readUTF(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readBoolean(),
                version < 2 ? FolderPlace.UNKNOWN : new FolderPlace(in.readUTF(), in.readUTF()),
                version < 2 ? List.of() : readSpellings(in));
    }

    private static List<String> readSpellings(DataInputView in) throws IOException {
        List<String> spellings = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            spellings.add(StringValue.readString(in));
        }
        return spellings;
    }
}
