package org.flinkcypher.flink;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.scope.ScopeFormat;
import org.jspecify.annotations.Nullable;

/**
 * A source of nothing that ends when the first worker has worked off a finite input. Flink takes checkpoints only while some
 * source runs, and files are read long before their snapshots are done. It shares that worker's slot.
 */
final class Completion implements Source<StoreDelivery, SourceSplit, Boolean> {
    private static final long serialVersionUID = 1L;
    private static final Map<String, CompletableFuture<Void>> WAITING = new ConcurrentHashMap<>();

    private final String name;

    Completion(String name) {
        this.name = name;
    }

    /** The name of the signal in one job. A program can be submitted twice, and both jobs can run in one JVM. */
    static String inJob(String name, MetricGroup ofOperator) {
        return name + " of " + ofOperator.getAllVariables().get(ScopeFormat.SCOPE_JOB_ID);
    }

    static void signal(String name) {
        signalOf(name).complete(null);
    }

    /** The worker calls it as it closes. */
    static void forget(String name) {
        WAITING.remove(name);
    }

    private static CompletableFuture<Void> signalOf(String name) {
        return WAITING.computeIfAbsent(name, unused -> new CompletableFuture<>());
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<StoreDelivery, SourceSplit> createReader(SourceReaderContext context) {
        String signal = inJob(name, context.metricGroup());
        CompletableFuture<Void> done = signalOf(signal);
        return new SourceReader<>() {
            @Override
            public void start() {}

            @Override
            public InputStatus pollNext(ReaderOutput<StoreDelivery> output) {
                return done.isDone() ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
            }

            @Override
            public List<SourceSplit> snapshotState(long checkpointId) {
                return List.of();
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                return done;
            }

            @Override
            public void addSplits(List<SourceSplit> splits) {}

            @Override
            public void notifyNoMoreSplits() {}

            @Override
            public void close() {
                WAITING.remove(signal, done);
            }
        };
    }

    @Override
    public SplitEnumerator<SourceSplit, Boolean> createEnumerator(SplitEnumeratorContext<SourceSplit> context) {
        return new SplitEnumerator<>() {
            @Override
            public void start() {}

            @Override
            public void handleSplitRequest(int subtask, @Nullable String host) {}

            @Override
            public void addSplitsBack(List<SourceSplit> splits, int subtask) {}

            @Override
            public void addReader(int subtask) {}

            @Override
            public Boolean snapshotState(long checkpointId) {
                return true;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public SplitEnumerator<SourceSplit, Boolean> restoreEnumerator(
            SplitEnumeratorContext<SourceSplit> context, Boolean nothing) {
        return createEnumerator(context);
    }

    @Override
    public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
        return new Constant<>(() -> "none");
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new Constant<>(true);
    }

    private record Constant<T>(T value) implements SimpleVersionedSerializer<T> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(T unused) {
            return new byte[0];
        }

        @Override
        public T deserialize(int version, byte[] bytes) {
            return value;
        }
    }
}
