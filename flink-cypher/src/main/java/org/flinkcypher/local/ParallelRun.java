package org.flinkcypher.local;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.DataflowPrinter;
import org.flinkcypher.dataflow.Outbox;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.dataflow.Profile;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.Supervisor;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** One batch run of a dataflow, with a thread for each subtask. */
final class ParallelRun {
    /** A thread that scans faster than the others can take its rows waits for them, to bound what is in flight. */
    private static final int MOST_QUEUED_PACKETS = 64;

    private static final long POLL_MILLIS = 20;

    private final Dataflow dataflow;
    private final List<List<Batch>> tables;
    private final Map<Integer, Object> sharedIndexes;
    private final List<Worker> workers = new ArrayList<>();
    private final List<Batch> answer = Collections.synchronizedList(new ArrayList<>());
    private final BooleanSupplier closed;
    private volatile boolean stopped;

    ParallelRun(
            Dataflow dataflow,
            List<List<Batch>> tables,
            Map<Integer, Object> sharedIndexes,
            int parallelism,
            BooleanSupplier closed) {
        this.closed = closed;
        this.dataflow = dataflow;
        this.tables = tables;
        this.sharedIndexes = sharedIndexes;
        for (int index = 0; index < parallelism; index++) {
            workers.add(new Worker(index));
        }
    }

    /**
     * Gives the rows of the first result.
     *
     * @throws CancellationException if the caller is interrupted
     */
    List<Batch> run(Executor threads) {
        CompletionService<Boolean> finished = new ExecutorCompletionService<>(threads);
        List<Future<Boolean>> running = workers.stream()
                .map(worker -> finished.submit(worker::run, true))
                .toList();
        try {
            for (int i = 0; i < running.size(); i++) {
                finished.take().get();
            }
            return answer;
        } catch (InterruptedException e) {
            throw new CancellationException("The query was cancelled");
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
            throw new IllegalStateException(e);
        } finally {
            stopped = true;
        }
    }

    /** The time that all threads together have spent in operators. */
    Duration work() {
        return Duration.ofNanos(
                workers.stream().mapToLong(worker -> worker.profile.nanos()).sum());
    }

    String profile() {
        List<Profile> profiles = workers.stream().map(worker -> worker.profile).toList();
        return new DataflowPrinter(dataflow).text(step -> Profile.remark(profiles, step));
    }

    private final class Worker implements Supervisor, ResultCollector.Listener {
        private final int index;
        private final BlockingQueue<Packet> inbox = new LinkedBlockingQueue<>();
        private final Profile profile = new Profile(dataflow.steps().size());
        private boolean complete;

        Worker(int index) {
            this.index = index;
        }

        void run() {
            Outbox outbox = packet -> workers.get(packet.subtask()).inbox.add(packet);
            Subtask subtask = new Subtask(dataflow, index, workers.size(), outbox, this, this);
            for (int table = 0; table < tables.size(); table++) {
                List<Batch> rows = tables.get(table);
                for (int batch = index; batch < rows.size(); batch += workers.size()) {
                    subtask.firstStage().scan(Snapshots.INITIAL, table, rows.get(batch));
                    drain(subtask);
                }
                subtask.firstStage().endTable(table);
            }
            subtask.firstStage().closeThrough(Snapshots.INITIAL);
            while (!complete) {
                checkCancelled();
                Packet packet = nextPacket();
                if (packet != null) {
                    subtask.receive(packet);
                }
            }
        }

        private void drain(Subtask subtask) {
            do {
                checkCancelled();
                for (Packet packet = inbox.poll(); packet != null; packet = inbox.poll()) {
                    subtask.receive(packet);
                }
                Thread.onSpinWait();
            } while (workers.stream().anyMatch(other -> other.inbox.size() > MOST_QUEUED_PACKETS));
        }

        private @Nullable Packet nextPacket() {
            try {
                return inbox.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                throw new CancellationException("The graph was closed");
            }
        }

        @Override
        public void rows(int query, long time, Batch changes) {
            answer.add(changes);
        }

        @Override
        public void closedThrough(long time) {
            complete = true;
        }

        @Override
        public void checkCancelled() {
            if (stopped || closed.getAsBoolean() || Thread.interrupted()) {
                throw new CancellationException("The query was cancelled");
            }
        }

        @Override
        public Object sharedIndex(int step) {
            return Objects.requireNonNull(sharedIndexes.get(step));
        }

        @Override
        public void enter(int step) {
            profile.enter(step);
        }

        @Override
        public void leave() {
            profile.leave();
        }

        @Override
        public void emitted(int step, int rows) {
            profile.emitted(step, rows);
        }
    }
}
