package org.flinkcypher.jobs.source.reader;

import com.google.common.base.Strings;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.InputStatus;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormats;
import org.flinkcypher.jobs.source.file.FileListing;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.Change;
import org.flinkcypher.jobs.source.mapping.ColumnChecks;
import org.flinkcypher.jobs.source.mapping.FileColumns;
import org.flinkcypher.jobs.source.mapping.TableMapping;
import org.flinkcypher.jobs.source.reader.FolderState.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * Reads each file of a followed folder once it has stopped changing. While files are waiting, the marks stay at the time
 * reached before them, so a backlog replays exactly in whatever order its rows stand.
 */
final class FolderReader implements SourceReader<SourceMessage, FolderState> {
    private static final long MARK_MILLIS = 50;
    private static final long LIST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final FollowedFolder folder;
    private final Runnable askForSplit;
    private final Map<String, Stamp> begun = new HashMap<>();
    private final Deque<DataFile> ready = new ArrayDeque<>();
    private Map<String, DataFile> growing = Map.of();
    private long nextListing = System.nanoTime();
    private long listings;
    private boolean hasSplit;
    private int files;
    private String current = "";
    private long position;
    private long newest;
    private long caughtUpAt;
    private boolean loaded;
    private @Nullable FileCursor cursor;
    private Change change = Change.INITIAL;

    FolderReader(FollowedFolder folder, Runnable askForSplit) {
        this.folder = folder;
        this.askForSplit = askForSplit;
    }

    @Override
    public void start() {
        if (!hasSplit) {
            askForSplit.run();
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<SourceMessage> output) throws IOException {
        if (!hasSplit) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        if (cursor == null && ready.isEmpty() && System.nanoTime() - nextListing >= 0) {
            list();
        }
        if (cursor == null && !ready.isEmpty()) {
            open(ready.remove());
        }
        boolean reads = cursor != null;
        if (cursor != null) {
            advance(cursor, output);
        }
        boolean nothingGrows = growing.values().stream().allMatch(file -> file.size() == 0);
        boolean caughtUp = !reads && nothingGrows;
        // The files that stood there at the start are ready from the second listing on. Later ones may never stop
        // coming.
        if (cursor == null && ready.isEmpty() && (nothingGrows || listings > 1)) {
            loaded = true;
            caughtUpAt = newest;
        }
        if (loaded) {
            output.collect(Progress.of(0, 1, caughtUp ? Progress.State.CAUGHT_UP : Progress.State.READING, caughtUpAt));
        }
        return reads ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }

    private void list() throws IOException {
        Map<String, DataFile> unsettled = new HashMap<>();
        Set<String> present = new HashSet<>();
        for (DataFile file : FileListing.list(new Path(folder.set().path()))) {
            String name = name(file);
            begun.computeIfPresent(name, (unused, stamp) -> requireUnchanged(file, stamp));
            present.add(name);
            if (name.equals(current)) {
                ready.addFirst(file);
            } else if (!begun.containsKey(name) && file.size() > 0 && file.equals(growing.get(name))) {
                ready.add(file);
            } else if (!begun.containsKey(name)) {
                unsettled.put(name, file);
            }
        }
        if (!current.isEmpty() && !present.contains(current)) {
            throw new BadDataException("The file was removed before it had been read to its end").at(current);
        }
        begun.keySet().retainAll(present);
        growing = unsettled;
        listings++;
        nextListing = System.nanoTime() + LIST_NANOS;
    }

    /** A file that was only touched or copied has another time, so then its contents decide. */
    private static Stamp requireUnchanged(DataFile file, Stamp read) {
        if (file.size() != read.size() || (file.modified() != read.modified() && file.checksum() != read.checksum())) {
            throw new BadDataException("The file has changed since it was read. Write a file under a name that"
                            + " starts with a dot, and rename it when it is whole")
                    .at(file.shown());
        }
        return new Stamp(read.size(), file.modified(), read.checksum());
    }

    private void open(DataFile data) {
        if (current.isEmpty()) {
            current = name(data);
            begun.put(current, Stamp.of(data));
            position = 0;
            files++;
        }
        TableFile file = FileFormats.inspect(data, folder.set(), folder.wanted());
        List<TableDefinition> tables = folder.feed().definitions();
        for (TableMapping mapping : file.columns().isEmpty()
                ? List.<TableMapping>of()
                : folder.feed().tableMappings()) {
            TableDefinition table = mapping.definition();
            FileColumns columns = new FileColumns(table, table.namedColumns(), file);
            new ColumnChecks(table, List.of(file), unused -> columns).check(file, mapping.foreignKey());
        }
        // Rows that have no time of their own take effect when they arrive.
        boolean untimed = !tables.isEmpty()
                && tables.stream().allMatch(table -> table.timing().time() == null);
        change = loaded && untimed ? Change.write(System.currentTimeMillis()) : Change.INITIAL;
        cursor = new FileCursor(
                file, Chunk.WHOLE, position, folder.feed().mapper(folder.request(), file), folder.badRecords());
    }

    private void advance(FileCursor open, ReaderOutput<SourceMessage> output) {
        boolean more = open.advance(change, files - 1, output::collect);
        position = open.position();
        newest = Math.max(newest, open.newest());
        if (!more) {
            close();
            current = "";
        }
    }

    /** The part of the path that the source does not fix, so that a folder may move between runs. */
    private String name(DataFile file) {
        String fixed = new Path(folder.set().path()).getPath();
        String path = file.path().getPath();
        return path.substring(Strings.commonPrefix(fixed, path).lastIndexOf('/') + 1);
    }

    @Override
    public List<FolderState> snapshotState(long checkpoint) {
        return hasSplit
                ? List.of(new FolderState(Map.copyOf(begun), files, current, position, newest, caughtUpAt, loaded))
                : List.of();
    }

    @Override
    public void addSplits(List<FolderState> splits) {
        for (FolderState state : splits) {
            begun.putAll(state.begun());
            files = state.files();
            current = state.current();
            position = state.position();
            newest = state.newest();
            caughtUpAt = state.caughtUpAt();
            loaded = state.loaded();
            hasSplit = true;
        }
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return new CompletableFuture<Void>().completeOnTimeout(null, MARK_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }
}
