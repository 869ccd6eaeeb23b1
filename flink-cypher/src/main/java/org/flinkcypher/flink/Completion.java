package org.flinkcypher.flink;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.flinkcypher.store.StoreMessage.Reader;

/**
 * A source of nothing that ends when the first worker has worked off a finite input. Flink takes checkpoints only while some
 * source runs, and files are read long before their snapshots are done. It shares that worker's slot.
 */
final class Completion extends SplitlessSource<StoreDelivery> {
    private static final long serialVersionUID = 1L;
    private static final Map<String, CompletableFuture<Void>> WAITING = new ConcurrentHashMap<>();

    private final String name;

    Completion(String name) {
        this.name = name;
    }

    /** The name of the signal in one job. A program can be submitted twice, and both jobs can run in one JVM. */
    static String inJob(String name, MetricGroup ofOperator) {
        return name + " of " + ofOperator.getAllVariables().get("<job_id>");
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
        return new Reader<>() {

            @Override
            public InputStatus pollNext(ReaderOutput<StoreDelivery> output) {
                return done.isDone() ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                return done;
            }

            @Override
            public void close() {
                WAITING.remove(signal, done);
            }
        };
    }
}
