package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.change.ResultMessage;

/** Feeds a display straight from the sinks of a job that runs in this process, without waiting for checkpoints. */
public final class EmbeddedDisplay implements Destination {
    /** Flink serializes sinks, so they find their display by its id. */
    private static final Map<UUID, EmbeddedDisplay> ATTACHED = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();
    private final Display display;
    private boolean finished;

    public EmbeddedDisplay(Display display) {
        this.display = display;
    }

    @Override
    public void attach(List<QueryOutput> outputs) {
        ATTACHED.put(id, this);
        for (int query = 0; query < outputs.size(); query++) {
            String name = outputs.get(query).schema().name();
            outputs.get(query)
                    .gathered()
                    .sinkTo(new DisplaySink(id, query))
                    .name("Print " + name)
                    .uid("print:" + name)
                    .setParallelism(1);
        }
    }

    @Override
    public void succeeded() throws IOException {
        finish(true);
    }

    @Override
    public void failed() throws IOException {
        finish(false);
    }

    private synchronized void show(int query, ResultMessage message) throws IOException {
        if (!finished) {
            display.show(query, message);
        }
    }

    private synchronized void finish(boolean whole) throws IOException {
        ATTACHED.remove(id);
        finished = true;
        display.finish(whole);
    }

    private record DisplaySink(UUID display, int query) implements Sink<ResultMessage> {
        @Override
        public SinkWriter<ResultMessage> createWriter(WriterInitContext context) {
            return new SinkWriter<>() {
                @Override
                public void write(ResultMessage message, Context unused) throws IOException {
                    EmbeddedDisplay target = ATTACHED.get(display);
                    if (target != null) {
                        target.show(query, message);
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
