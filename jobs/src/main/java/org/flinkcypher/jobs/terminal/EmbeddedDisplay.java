package org.flinkcypher.jobs.terminal;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.jobs.output.Destination;

/** Feeds a display straight from the sinks of a job that runs in this process, without waiting for checkpoints. */
public final class EmbeddedDisplay implements Destination {
    /** Flink serializes sinks, so they find their display by its id. */
    private static final Map<UUID, EmbeddedDisplay> ATTACHED = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();
    private final Display display;
    private final Map<String, Integer> numbers = new HashMap<>();
    private boolean finished;

    public EmbeddedDisplay(Display display) {
        this.display = display;
    }

    @Override
    public void attach(List<QueryOutput> outputs) {
        ATTACHED.put(id, this);
        outputs.forEach(output -> numbers.put(output.schema().name(), numbers.size()));
        QueryOutput.inOrder(QueryOutput.gatherAll(outputs))
                .sinkTo(new DisplaySink(id))
                .name("Print")
                .uid("print")
                .setParallelism(1);
    }

    @Override
    public void succeeded() throws IOException {
        finish(true);
    }

    @Override
    public void failed() throws IOException {
        finish(false);
    }

    private synchronized void show(ResultBundle bundle) throws IOException {
        if (!finished) {
            for (ResultBundle.Part part : bundle.parts()) {
                display.show(Objects.requireNonNull(numbers.get(part.query())), part.message());
            }
            display.flush();
        }
    }

    private synchronized void finish(boolean whole) throws IOException {
        ATTACHED.remove(id);
        finished = true;
        display.finish(whole);
    }

    private record DisplaySink(UUID display) implements Sink<ResultBundle> {
        @Override
        public SinkWriter<ResultBundle> createWriter(WriterInitContext context) {
            return new SinkWriter<>() {
                @Override
                public void write(ResultBundle bundle, Context unused) throws IOException {
                    EmbeddedDisplay target = ATTACHED.get(display);
                    if (target != null) {
                        target.show(bundle);
                    }
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
