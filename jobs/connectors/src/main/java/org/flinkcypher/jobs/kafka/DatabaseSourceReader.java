package org.flinkcypher.jobs.kafka;

import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.kafka.log.SequencerState;
import org.jspecify.annotations.Nullable;

/** Hosts a {@link DatabaseReader} in a Flink task. */
final class DatabaseSourceReader implements SourceReader<SourceMessage, DatabaseSplit> {
    private final SourceReaderContext context;
    private final boolean bounded;
    private final Function<DatabaseSplit, DatabaseReader> connect;
    private final TreeMap<Long, DatabaseSplit> checkpointed = new TreeMap<>();
    private @Nullable DatabaseReader reader;
    private CompletableFuture<Void> available = new CompletableFuture<>();
    private volatile long lag;

    DatabaseSourceReader(
            SourceReaderContext context, boolean bounded, Function<DatabaseSplit, DatabaseReader> connect) {
        this.context = context;
        this.bounded = bounded;
        this.connect = connect;
    }

    @Override
    public void start() {
        context.metricGroup().setPendingRecordsGauge(() -> lag);
        if (reader == null) {
            context.sendSplitRequest();
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<SourceMessage> output) {
        if (reader == null) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        boolean more = reader.read(output::collect);
        lag = reader.lag();
        if (bounded && reader.isFinished()) {
            reader.emitCoverage(output::collect);
            return InputStatus.END_OF_INPUT;
        }
        if (more) {
            return InputStatus.MORE_AVAILABLE;
        }
        available = TopicReader.afterRest(available);
        return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public void addSplits(List<DatabaseSplit> splits) {
        reader = connect.apply(splits.get(0));
        available.complete(null);
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public List<DatabaseSplit> snapshotState(long checkpoint) {
        if (reader == null) {
            return List.of();
        }
        DatabaseSplit split = reader.split();
        checkpointed.put(checkpoint, new DatabaseSplit(split.partitions(), SequencerState.FRESH));
        return List.of(split);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        DatabaseSplit split = checkpointed.get(checkpoint);
        checkpointed.headMap(checkpoint, true).clear();
        if (reader != null && split != null) {
            reader.commit(split);
        }
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
    }
}
