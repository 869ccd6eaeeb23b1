package org.flinkcypher.jobs.terminal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.Collector;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.output.Destination;

/** Feeds a display from a job on a cluster. Where the job takes checkpoints, rows arrive as each one completes. */
public final class RemoteDisplay implements Destination {
    private final Display display;
    private final List<CloseableIterator<ResultMessage>> results = new ArrayList<>();
    private final List<CompletableFuture<Void>> readers = new ArrayList<>();

    public RemoteDisplay(Display display) {
        this.display = display;
    }

    @Override
    public void attach(List<QueryOutput> outputs) {
        for (QueryOutput output : outputs) {
            DataStream<ResultMessage> gathered = output.gathered();
            results.add(QueryOutput.inOrder(gathered)
                    .flatMap(new Slicer(), gathered.getType())
                    .name("Print " + output.schema().name())
                    .uid("print:" + output.schema().name())
                    .setParallelism(1)
                    .collectAsync());
        }
    }

    /** Each query needs a thread: one whose rows are not fetched would hold up the others. */
    @Override
    public void started() {
        for (int i = 0; i < results.size(); i++) {
            int query = i;
            readers.add(CompletableFuture.runAsync(() -> read(query), task -> {
                Thread thread = new Thread(task, "Results of query " + query);
                thread.setDaemon(true);
                thread.start();
            }));
        }
    }

    /** Closing the iterator cancels a job that is still running. */
    private void read(int query) {
        try (CloseableIterator<ResultMessage> messages = results.get(query)) {
            while (messages.hasNext()) {
                ResultMessage message = messages.next();
                synchronized (display) {
                    display.show(query, message);
                    display.flush();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void succeeded() throws IOException {
        readers.forEach(CompletableFuture::join);
        display.finish(true);
    }

    @Override
    public void failed() throws IOException {
        synchronized (display) {
            display.finish(false);
        }
    }

    /** Flink fetches no record over two megabytes, which a whole batch can be. */
    private static final class Slicer implements FlatMapFunction<ResultMessage, ResultMessage> {
        private static final long serialVersionUID = 1L;
        private static final int ROWS = 32;

        @Override
        public void flatMap(ResultMessage message, Collector<ResultMessage> out) {
            if (message instanceof ResultMessage.Rows rows) {
                int size = rows.rows().size();
                for (int from = 0; from < size; from += ROWS) {
                    int[] slice =
                            IntStream.range(from, Math.min(from + ROWS, size)).toArray();
                    out.collect(new ResultMessage.Rows(rows.time(), rows.rows().gather(slice, slice.length)));
                }
            } else {
                out.collect(message);
            }
        }
    }
}
