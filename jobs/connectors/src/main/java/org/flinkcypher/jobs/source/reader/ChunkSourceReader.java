package org.flinkcypher.jobs.source.reader;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.TableLoaded;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/** Reads the chunks that it was restored with, and then asks for one at a time. */
final class ChunkSourceReader implements SourceReader<SourceMessage, ChunkSplit> {
    private final Parts plan;
    private final long fingerprint;
    private final Runnable askForSplit;
    private final Deque<ChunkSplit> splits = new ArrayDeque<>();
    private final Set<Integer> loaded = new HashSet<>();
    private CompletableFuture<Void> available = new CompletableFuture<>();
    private Parts.@Nullable Cursor cursor;
    private boolean hasAsked;
    private boolean waits;
    private boolean noMoreSplits;
    private volatile boolean reading;

    ChunkSourceReader(Parts plan, Runnable askForSplit) {
        this.plan = plan;
        this.askForSplit = askForSplit;
        fingerprint = plan.fingerprint();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<SourceMessage> output) {
        if (splits.isEmpty()) {
            reading = !noMoreSplits;
            return noMoreSplits ? InputStatus.END_OF_INPUT : ask();
        }
        if (cursor == null) {
            cursor = open(splits.element(), output);
        }
        if (!cursor.advance(output::collect)) {
            close();
            splits.remove();
        }
        return InputStatus.MORE_AVAILABLE;
    }

    /** Flink also makes the reader of a source that had finished before a restore, but never starts it. */
    boolean isReading() {
        return reading;
    }

    private InputStatus ask() {
        if (!waits) {
            available = new CompletableFuture<>();
            hasAsked = true;
            waits = true;
            askForSplit.run();
        }
        return InputStatus.NOTHING_AVAILABLE;
    }

    private Parts.Cursor open(ChunkSplit split, ReaderOutput<SourceMessage> output) {
        if (split.plan() != fingerprint) {
            throw new BadDataException(
                    "The job was stopped while it read its files, and it now has other files to read."
                            + " Resume it with the same files and queries, or start it afresh");
        }
        // The queue hands out parts in order, so no earlier one can follow a part that was asked for.
        for (int table : hasAsked ? plan.loadedBefore(split.part()) : List.<Integer>of()) {
            if (loaded.add(table)) {
                output.collect(new TableLoaded(table));
            }
        }
        return plan.open(split.part(), split.position());
    }

    @Override
    public List<ChunkSplit> snapshotState(long checkpoint) {
        List<ChunkSplit> state = new ArrayList<>(splits);
        if (cursor != null) {
            state.set(0, new ChunkSplit(fingerprint, state.get(0).part(), cursor.position()));
        }
        return state;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public void addSplits(List<ChunkSplit> added) {
        splits.addAll(added);
        waits = false;
        available.complete(null);
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreSplits = true;
        available.complete(null);
    }

    @Override
    public void start() {
        reading = true;
    }

    @Override
    public void close() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }
}
