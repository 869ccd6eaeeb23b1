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
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.worker.Host;
import org.flinkcypher.worker.Message;
import org.flinkcypher.worker.Profile;
import org.flinkcypher.worker.Worker;
import org.jspecify.annotations.Nullable;

/** One batch run of a dataflow, with a thread for each subtask. */
final class ParallelRun {
    private static final Shards SHARDS = new Shards(128);
    private static final long POLL_MILLIS = 20;

    private final Dataflow dataflow;
    private final List<List<Batch>> tables;
    private final Map<Integer, Object> sharedIndexes;
    private final List<Subtask> subtasks = new ArrayList<>();
    private final List<Batch> answer = Collections.synchronizedList(new ArrayList<>());
    private final List<Profile> profiles = Collections.synchronizedList(new ArrayList<>());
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
            subtasks.add(new Subtask(new Host.Placement(SHARDS, index, parallelism, parallelism)));
        }
    }

    /**
     * Gives the rows of the first result.
     *
     * @throws CancellationException if the caller is interrupted
     */
    List<Batch> run(Executor threads) {
        CompletionService<Boolean> finished = new ExecutorCompletionService<>(threads);
        List<Future<Boolean>> running = subtasks.stream()
                .map(subtask -> finished.submit(subtask::run, true))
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
        return Duration.ofNanos(profiles.stream().mapToLong(Profile::nanos).sum());
    }

    String profile() {

        return new DataflowPrinter(dataflow).text(step -> Profile.remark(profiles, step));
    }

    /** One worker and one share of the result. */
    private final class Subtask implements Host, ResultCollector.Listener {
        private final Placement placement;

        /** Messages from other workers, and packets for the result. */
        private final BlockingQueue<Object> inbox = new LinkedBlockingQueue<>();

        private final ResultCollector result = new ResultCollector(dataflow, this);
        private @Nullable Worker worker;
        private int table;
        private int batch;
        private boolean complete;

        Subtask(Placement placement) {
            this.placement = placement;
            batch = placement.worker();
        }

        void run() {
            Worker own = new Worker(dataflow, this, StateSpace.inMemory(), limit -> feedSome());
            worker = own;
            profiles.add(own.figures().profile());
            while (!complete) {
                if (!own.work() && !complete) {
                    own.awaitMessage();
                }
            }
        }

        private boolean feedSome() {
            Worker target = Objects.requireNonNull(worker);
            if (table > tables.size()) {
                return false;
            } else if (table == tables.size()) {
                target.closeThrough(Snapshots.INITIAL);
                table++;
            } else if (tables.get(table).size() == 1 && placement.workers() > 1) {
                // A small table may be where much work starts.
                Batch rows = tables.get(table).get(0);
                Batch share = rows.where(row -> (long) row * placement.workers() / rows.size() == placement.worker());
                if (!share.isEmpty()) {
                    target.scan(Snapshots.INITIAL, table, share);
                }
                target.endTable(table++);
            } else if (batch < tables.get(table).size()) {
                target.scan(Snapshots.INITIAL, table, tables.get(table).get(batch));
                batch += placement.workers();
            } else {
                target.endTable(table++);
                batch = placement.worker();
            }
            return true;
        }

        @Override
        public Placement placement() {
            return placement;
        }

        @Override
        public void send(int peer, Message message) {
            subtasks.get(peer).inbox.add(message);
        }

        @Override
        public void send(ResultPacket packet) {
            subtasks.get(packet.subtask()).inbox.add(packet);
        }

        @Override
        public @Nullable Message poll() {
            Object next = inbox.poll();
            while (next instanceof ResultPacket packet) {
                result.receive(packet);
                next = inbox.poll();
            }
            return (Message) next;
        }

        @Override
        public @Nullable Message await() {
            try {
                Object next = inbox.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
                if (next instanceof ResultPacket packet) {
                    result.receive(packet);
                    return null;
                }
                return (Message) next;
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
    }
}
