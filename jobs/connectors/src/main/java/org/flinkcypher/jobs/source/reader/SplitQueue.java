package org.flinkcypher.jobs.source.reader;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/** Hands a fixed set of splits, in order, to whichever reader asks. */
public final class SplitQueue<S extends SourceSplit> implements SplitEnumerator<S, List<S>> {
    private final SplitEnumeratorContext<S> context;
    private final PriorityQueue<S> waiting;

    public SplitQueue(SplitEnumeratorContext<S> context, List<S> splits, Comparator<S> order) {
        this.context = context;
        waiting = new PriorityQueue<>(order);
        waiting.addAll(splits);
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        if (!context.registeredReaders().containsKey(subtask)) {
            return;
        }
        if (waiting.isEmpty()) {
            context.signalNoMoreSplits(subtask);
        } else {
            context.assignSplit(waiting.remove(), subtask);
        }
    }

    @Override
    public void addSplitsBack(List<S> splits, int subtask) {
        waiting.addAll(splits);
    }

    @Override
    public List<S> snapshotState(long checkpoint) {
        return new ArrayList<>(waiting);
    }

    @Override
    public void start() {}

    @Override
    public void addReader(int subtask) {}

    @Override
    public void close() {}
}
