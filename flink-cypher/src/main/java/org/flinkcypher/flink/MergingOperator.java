package org.flinkcypher.flink;

import com.google.common.base.Preconditions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.store.ShareMerger;

/**
 * Merges the shares that reach one subtask, and hands each query's messages to a subclass in snapshot order. A barrier falls
 * where all senders have marked the same snapshot, so no rows wait here at a checkpoint.
 */
@SuppressWarnings("NullAway.Init")
public abstract class MergingOperator<T> extends AbstractStreamOperator<T> implements OneInputStreamOperator<Share, T> {
    private static final long serialVersionUID = 1L;

    private transient Map<String, ShareMerger> mergers;

    protected abstract void merged(String query, ResultMessage message);

    /** Comes when all that a share has set free has been handed over. */
    protected void endOfShare() {}

    /** For rows that do not fit the heap while they wait. */
    protected final Path scratchFolder() {
        return Tasks.scratchFolder(this);
    }

    @Override
    public void open() throws Exception {
        mergers = new HashMap<>();
    }

    @Override
    public final void processElement(StreamRecord<Share> element) {
        Share share = element.getValue();
        for (ResultBundle.Part part : share.bundle().parts()) {
            mergers.computeIfAbsent(part.query(), query -> new ShareMerger(share.senders(), scratchFolder()))
                    .accept(share.sender(), part.message(), message -> merged(part.query(), message));
        }
        endOfShare();
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        mergers.forEach((query, merger) ->
                Preconditions.checkState(!merger.holdsRows(), "A checkpoint has split a snapshot of %s", query));
    }

    @Override
    public void close() throws Exception {
        if (mergers != null) {
            mergers.values().forEach(ShareMerger::close);
        }
        super.close();
    }
}
