package org.flinkcypher.jobs.source.reader;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Names;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.file.WholePart;
import org.flinkcypher.jobs.source.mapping.Change;
import org.flinkcypher.jobs.source.reader.FileArrivals.Arrival;
import org.flinkcypher.jobs.source.reader.FolderState.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * Reads the whole records of each file in a followed folder, and goes on from there when the file grows. While files are
 * waiting, the marks stay at the time reached before them, so a backlog replays exactly in whatever order its rows stand.
 */
final class FolderReader implements SourceReader<SourceMessage, FolderState> {
    private static final long MARK_MILLIS = 50;
    private static final long LIST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final FollowedFolder folder;
    private final Runnable askForSplit;
    private final LongSupplier nanos;
    private final FolderPlace place;
    private final FileArrivals arrivals;
    private final StalledFiles stalled = new StalledFiles();
    private final Map<String, Stamp> begun = new HashMap<>();
    private final Deque<Arrival> ready = new ArrayDeque<>();

    /** How each column was spelt in the first file that had it, by its loose name. */
    private final Map<String, String> spellings = new LinkedHashMap<>();

    private long nextListing;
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

    FolderReader(FollowedFolder folder, Runnable askForSplit, LongSupplier nanos) {
        this.folder = folder;
        this.askForSplit = askForSplit;
        this.nanos = nanos;
        place = FolderPlace.of(folder.set());
        arrivals = new FileArrivals(nanos);
        nextListing = nanos.getAsLong();
    }

    StalledFiles stalled() {
        return stalled;
    }

    @Override
    public void start() {
        if (!hasSplit) {
            askForSplit.run();
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<SourceMessage> output) {
        if (!hasSplit) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        if (cursor == null && ready.isEmpty() && nanos.getAsLong() - nextListing >= 0) {
            list();
        }
        boolean reads = cursor != null || !ready.isEmpty();
        if (cursor == null && !ready.isEmpty()) {
            lookAt(ready.remove(), output);
        }
        if (cursor != null) {
            advance(cursor, output);
        }
        boolean idle = cursor == null && ready.isEmpty();
        boolean nothingWaits = idle && !arrivals.anyIsNew();
        // The files that stood there at the start are ready from the second listing on. Later ones may never stop
        // coming.
        if (nothingWaits || (idle && listings > 1)) {
            loaded = true;
            caughtUpAt = newest;
        }
        if (loaded) {
            boolean caughtUp = !reads && nothingWaits;
            output.collect(Progress.of(0, 1, caughtUp ? Progress.State.CAUGHT_UP : Progress.State.READING, caughtUpAt));
        }
        return reads ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }

    private void list() {
        Map<String, DataFile> present = FolderState.list(folder.set());
        for (Arrival gone : arrivals.update(present)) {
            if (gone.wasBeingWritten() && begun.containsKey(gone.name)) {
                followRename(begun.get(gone.name), present);
            }
        }
        begun.keySet().retainAll(present.keySet());
        if (!current.isEmpty()) {
            reopen(present.get(current));
        }
        ready.addAll(arrivals.due());
        stalled.set(arrivals.stalled());
        listings++;
        nextListing = nanos.getAsLong() + LIST_NANOS;
    }

    /** A copy under a temporary name that we do not know must not be read again under its final one. */
    private void followRename(Stamp read, Map<String, DataFile> present) {
        present.entrySet().stream()
                .filter(file -> !begun.containsKey(file.getKey()) && read.isStartOf(file.getValue()))
                .findFirst()
                .ifPresent(file -> begun.put(file.getKey(), read));
    }

    /** Goes on in the file that was under way at the checkpoint. */
    private void reopen(@Nullable DataFile file) {
        if (file == null) {
            throw new BadDataException("The file was removed before it had been read to its end").at(current);
        }
        Stamp read = Objects.requireNonNull(begun.get(current));
        if (!read.isStartOf(file)) {
            throw changed(file);
        }
        open(folder.inspect(file.prefix(read.size())));
    }

    private void lookAt(Arrival arrival, ReaderOutput<SourceMessage> output) {
        long since = nanos.getAsLong();
        DataFile file = arrival.file();
        Stamp read = begun.get(arrival.name);
        if (read != null && file.size() < read.size() && !arrival.isQuiet()) {
            // A copy that is started again empties the file first.
            arrival.lookedAt(since, null, true);
            return;
        }
        if (read != null && !read.isStartOf(file)) {
            throw changed(file);
        }
        if (read != null && file.size() == read.size()) {
            begun.put(arrival.name, new Stamp(read.size(), file.modified(), read.checksum()));
            arrival.lookedAt(since, null, false);
            return;
        }
        WholePart part = WholePart.of(file, folder.set(), folder.wanted(), arrival.isQuiet());
        TableFile table = part.table();
        if (table != null && (read == null || table.file().size() > read.size())) {
            position = read == null ? 0 : positionAfter(file.prefix(read.size()), table, output);
            current = arrival.name;
            begun.put(current, Stamp.of(table.file()));
            files++;
            open(table);
        }
        arrival.lookedAt(since, part.rest(), part.dependsOnQuiet());
    }

    private long positionAfter(DataFile read, TableFile grown, ReaderOutput<SourceMessage> output) {
        Continuation next =
                Continuation.of(folder.inspect(read), grown, folder.feed().definitions());
        if (next.spoilt()) {
            BadDataException fault = new BadDataException("The line had no line break and was read after "
                    + WholePart.QUIET.toSeconds() + " s without a change, but has gone on since. The row that was made"
                    + " of its start cannot be taken back. Start the job afresh");
            folder.badRecords().reject(read.shown() + ", line " + next.position(), fault, null, null, output::collect);
        }
        return next.position();
    }

    private static BadDataException changed(DataFile file) {
        return new BadDataException("The file has changed since it was read, and not only at its end."
                        + " Put it back as it was, or remove it, and bring changes in a new file")
                .at(file.shown());
    }

    private void open(TableFile file) {
        file.columns().forEach(column -> spellings.putIfAbsent(Names.loose(column), column));
        // Rows that have no time of their own take effect when they arrive.
        List<TableDefinition> tables = folder.feed().definitions();
        boolean untimed = !tables.isEmpty()
                && tables.stream().allMatch(table -> table.timing().time() == null);
        change = loaded && untimed ? Change.write(System.currentTimeMillis()) : Change.INITIAL;
        Chunk rest =
                position == 0 ? Chunk.WHOLE : FileScan.chunkAt(file, position).toEnd();
        cursor = new FileCursor(file, rest, position, folder.mapper(file, spellings.values()), folder.badRecords());
    }

    private void advance(FileCursor open, ReaderOutput<SourceMessage> output) {
        long nextOpenAtMost =
                loaded ? System.currentTimeMillis() + folder.request().every() : Snapshots.INITIAL;
        boolean more = open.advance(change, files - 1, nextOpenAtMost, output::collect);
        position = open.position();
        newest = Math.max(newest, open.newest());
        if (!more) {
            close();
            current = "";
        }
    }

    @Override
    public List<FolderState> snapshotState(long checkpoint) {
        return hasSplit
                ? List.of(new FolderState(
                        Map.copyOf(begun),
                        files,
                        current,
                        position,
                        newest,
                        caughtUpAt,
                        loaded,
                        place,
                        List.copyOf(spellings.values())))
                : List.of();
    }

    @Override
    public void addSplits(List<FolderState> splits) {
        for (FolderState split : splits) {
            FolderState state = split.upgraded(folder.set());
            begun.putAll(state.begun());
            files = state.files();
            current = state.current();
            position = state.position();
            newest = state.newest();
            caughtUpAt = state.caughtUpAt();
            loaded = state.loaded();
            state.spellings().forEach(column -> spellings.put(Names.loose(column), column));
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
