package org.flinkcypher.flink;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.store.StoreMessage.Reader;

/** The source of the requests that the {@link AnswersOperator} makes. The two share a slot, since a job's graph has no cycle. */
final class RequestQueue extends SplitlessSource<QueryRequest> {
    private static final long serialVersionUID = 1L;
    private static final Map<String, Waiting> BY_NAME = new ConcurrentHashMap<>();

    private final String name;

    private static final class Waiting {
        final Queue<QueryRequest> requests = new ConcurrentLinkedQueue<>();
        private CompletableFuture<Void> available = new CompletableFuture<>();

        synchronized void add(QueryRequest request) {
            requests.add(request);
            available.complete(null);
        }

        synchronized CompletableFuture<Void> available() {
            available = available.isDone() && requests.isEmpty() ? new CompletableFuture<>() : available;
            return available;
        }
    }

    RequestQueue(String name) {
        this.name = name;
    }

    static void add(String nameInJob, QueryRequest request) {
        BY_NAME.computeIfAbsent(nameInJob, unused -> new Waiting()).add(request);
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<QueryRequest, SourceSplit> createReader(SourceReaderContext context) {
        String nameInJob = Completion.inJob(name, context.metricGroup());
        Waiting waiting = BY_NAME.computeIfAbsent(nameInJob, unused -> new Waiting());
        return new Reader<>() {
            @Override
            public InputStatus pollNext(ReaderOutput<QueryRequest> output) {
                QueryRequest request = waiting.requests.poll();
                if (request != null) {
                    output.collect(request);
                }
                return waiting.requests.isEmpty() ? InputStatus.NOTHING_AVAILABLE : InputStatus.MORE_AVAILABLE;
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                return waiting.available();
            }

            @Override
            public void close() {
                BY_NAME.remove(nameInJob, waiting);
            }
        };
    }
}
