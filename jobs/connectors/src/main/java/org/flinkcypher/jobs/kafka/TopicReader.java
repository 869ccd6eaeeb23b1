package org.flinkcypher.jobs.kafka;

import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.flinkcypher.graph.change.SourceMessage;
import org.jspecify.annotations.Nullable;

/** Hosts a {@link PlainReader} in a Flink task. A subtask without partitions opens no connection. */
final class TopicReader implements SourceReader<SourceMessage, PartitionSplit> {
    private static final long REST_MILLIS = 20;

    private final SourceReaderContext context;
    private final boolean bounded;
    private final Supplier<PlainReader> connect;
    private final TreeMap<Long, List<PartitionSplit>> checkpointed = new TreeMap<>();
    private @Nullable PlainReader reader;
    private CompletableFuture<Void> available = new CompletableFuture<>();
    private boolean noMoreSplits;
    private int reportedPartitions;
    private volatile long lag;

    TopicReader(SourceReaderContext context, boolean bounded, Supplier<PlainReader> connect) {
        this.context = context;
        this.bounded = bounded;
        this.connect = connect;
    }

    @Override
    public void start() {
        context.metricGroup().setPendingRecordsGauge(() -> lag);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<SourceMessage> output) {
        if (reader == null) {
            return noMoreSplits ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
        }
        boolean more = reader.read(output::collect);
        if (noMoreSplits && reader.partitions().isFinished()) {
            reader.emitCoverage(output::collect);
            return InputStatus.END_OF_INPUT;
        }
        lag = reader.partitions().lag();
        if (!bounded) {
            reader.partitions().mark(output::collect);
            report(reader.partitions().seen());
        }
        if (more) {
            return InputStatus.MORE_AVAILABLE;
        }
        available = afterRest(available);
        return InputStatus.NOTHING_AVAILABLE;
    }

    /** Completes when a reader that has found nothing should look again. */
    static CompletableFuture<Void> afterRest(CompletableFuture<Void> last) {
        return last.isDone()
                ? new CompletableFuture<Void>().completeOnTimeout(null, REST_MILLIS, TimeUnit.MILLISECONDS)
                : last;
    }

    /** Drives a reader without Flink. */
    static void readToEnd(BooleanSupplier read, BooleanSupplier finished) {
        for (boolean more = read.getAsBoolean(); !finished.getAsBoolean(); more = read.getAsBoolean()) {
            if (!more) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(REST_MILLIS));
            }
        }
    }

    private void report(PartitionEnumerator.Seen seen) {
        if (seen.partitions() > reportedPartitions) {
            reportedPartitions = seen.partitions();
            context.sendSourceEventToCoordinator(seen);
        }
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public void addSplits(List<PartitionSplit> splits) {
        if (reader == null) {
            reader = connect.get();
        }
        reader.partitions().add(splits);
        available.complete(null);
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreSplits = true;
        available.complete(null);
    }

    @Override
    public List<PartitionSplit> snapshotState(long checkpoint) {
        List<PartitionSplit> splits =
                reader == null ? List.of() : reader.partitions().splits();
        checkpointed.put(checkpoint, splits);
        return splits;
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        List<PartitionSplit> splits = checkpointed.get(checkpoint);
        checkpointed.headMap(checkpoint, true).clear();
        if (reader != null && splits != null) {
            reader.partitions().commit(splits);
        }
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
    }
}
