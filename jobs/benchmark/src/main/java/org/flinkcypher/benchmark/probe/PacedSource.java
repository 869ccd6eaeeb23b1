package org.flinkcypher.benchmark.probe;

import java.io.IOException;
import java.io.Serializable;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;

/**
 * Emits an initial graph and, once that is answered, changes at a fixed rate. A change is stamped with the wall time at
 * which it was due, so a job that holds the source up is charged for the wait.
 */
final class PacedSource implements SourceFunction<SourceMessage> {
    /** The wall time at which the first change is due. */
    static final CompletableFuture<Long> START = new CompletableFuture<>();

    private static final long serialVersionUID = 1L;
    private static final long TICK_MILLIS = 5;

    private final Script script;
    private final SourceRequest request;
    private volatile boolean cancelled;

    /** What to emit. */
    interface Script extends Serializable {
        int changesASecond();

        int changes();

        /** Writes the initial graph, and calls {@code rowDone} after each row. */
        default void load(ChangeBuilder rows, Runnable rowDone) throws IOException {}

        void change(int index, long time, ChangeBuilder rows);

        default long timeOf(long start, int index) {
            return start + index * 1000L / changesASecond();
        }
    }

    PacedSource(Script script, SourceRequest request) {
        this.script = script;
        this.request = request;
    }

    @Override
    public void run(SourceContext<SourceMessage> out) throws IOException, InterruptedException {
        ChangeBuilder rows = request.builder(LiveJob.TABLE);
        script.load(rows, () -> {
            if (rows.isFull()) {
                emit(out, rows.build());
            }
        });
        while (LiveJob.COMPLETED.isEmpty() && !cancelled) {
            mark(out, rows, Progress.State.CAUGHT_UP, Progress.NO_TIME);
            Thread.sleep(TICK_MILLIS);
        }
        long start = System.currentTimeMillis();
        START.complete(start);
        for (int index = 0; index < script.changes() && !cancelled; index++) {
            long time = script.timeOf(start, index);
            while (time > System.currentTimeMillis()) {
                mark(out, rows, Progress.State.READING, Math.min(time, System.currentTimeMillis()));
                Thread.sleep(TICK_MILLIS);
            }
            script.change(index, time, rows);
            if (rows.isFull()) {
                mark(out, rows, Progress.State.READING, time);
            }
        }
        mark(out, rows, Progress.State.ENDED, script.timeOf(start, script.changes() - 1));
    }

    private static void mark(SourceContext<SourceMessage> out, ChangeBuilder rows, Progress.State state, long time) {
        if (!rows.isEmpty()) {
            emit(out, rows.build());
        }
        emit(out, Progress.of(0, 1, state, time));
    }

    private static void emit(SourceContext<SourceMessage> out, SourceMessage message) {
        synchronized (out.getCheckpointLock()) {
            out.collect(message);
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
    }
}
