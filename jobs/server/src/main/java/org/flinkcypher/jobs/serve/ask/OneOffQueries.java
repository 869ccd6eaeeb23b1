package org.flinkcypher.jobs.serve.ask;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.math.LongMath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.flinkcypher.api.LiveGraph;
import org.flinkcypher.api.QueryPrefixes;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.live.OneOff;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.jobs.serve.link.Command;
import org.flinkcypher.jobs.serve.link.Event;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** Answers queries once, on the newest snapshot or on one that a transaction holds. */
public final class OneOffQueries {
    private static final int MOST_ROWS = 1_000_000;
    private static final int MOST_RUNNING = 32;
    private static final int MOST_WAITING = 256;

    private final LiveGraph graph;
    private final JobConnection job;
    private final Duration timeLimit;
    private final long mostBytes;
    private final SystemProcedures procedures;
    private final Supplier<GraphSummary> summary;
    private final Semaphore running = new Semaphore(MOST_RUNNING, true);
    private final LongAdder answered = new LongAdder();

    /** @param mostBytes the memory that one query may take */
    public OneOffQueries(LiveGraph graph, GraphSchema schema, JobConnection job, Duration timeLimit, long mostBytes) {
        this.graph = graph;
        this.job = job;
        this.timeLimit = timeLimit;
        this.mostBytes = mostBytes;
        summary = Suppliers.memoizeWithExpiration(() -> GraphSummary.of(schema, this), GraphSummary.LIFETIME);
        procedures = new SystemProcedures(summary);
    }

    /** @param wanted a client's own limit, which can only shorten the server's */
    public Patience patience(@Nullable Duration wanted, BooleanSupplier hasGivenUp) {
        return new Patience(wanted == null ? timeLimit : Comparators.min(wanted, timeLimit), hasGivenUp);
    }

    public GraphSummary summary() {
        return summary.get();
    }

    public long answered() {
        return answered.sum();
    }

    /** For a single query. */
    public Transaction alone() {
        return new Transaction(false);
    }

    /** All its queries read the snapshot of its first. It must be closed. */
    public Transaction begin() {
        return new Transaction(true);
    }

    /** It belongs to one thread. */
    public final class Transaction implements AutoCloseable {
        private final boolean holds;
        private final long now = System.currentTimeMillis();
        private @Nullable Long hold;
        private long snapshot = OneOff.NEWEST;

        private Transaction(boolean holds) {
            this.holds = holds;
        }

        public Answer run(String text, Map<String, Object> parameters, Patience patience) {
            if (QueryPrefixes.asksForPlan(text)) {
                LiveGraph.Checked checked = graph.check(request(0, QueryPrefixes.without(text), parameters, null));

                return new Answer(
                        checked.schema().columns(),
                        Snapshots.INITIAL,
                        List.of(),
                        checked.warnings(),
                        checked.plan().get());
            }
            SystemProcedures.Rewritten query = procedures.rewrite(text, parameters);
            return run(query.text(), query.parameters(), null, patience);
        }

        Answer run(String text, Map<String, Object> parameters, OneOff.@Nullable Why why, Patience patience) {
            LiveGraph.Checked checked = graph.check(request(0, text, parameters, why));
            if (!job.isLoaded()) {
                throw JobConnection.unavailable();
            } else if (running.getQueueLength() >= MOST_WAITING) {
                throw new Refusal(
                        Refusal.Reason.TOO_MANY,
                        MOST_RUNNING + " one-off queries are running, and " + MOST_WAITING + " are waiting.");
            }
            patience.await(millis -> running.tryAcquire(millis, TimeUnit.MILLISECONDS));
            try {
                holdSnapshot();
                List<Batch> rows = new ArrayList<>();
                Event.Answered end = (Event.Answered) job.call(
                        id -> new Command.Ask(id, request(id, text, parameters, why)), patience, reply -> {
                            if (reply instanceof Event.Rows some) {
                                rows.add(some.rows());
                            }
                        });
                return answer(end, rows, checked.warnings());
            } finally {
                running.release();
            }
        }

        private void holdSnapshot() {
            if (holds && hold == null) {
                hold = job.nextId();
                job.tell(new Command.Ask(hold, QueryRequest.hold(Command.Ask.nameOf(hold))));
            }
        }

        private Answer answer(Event.Answered end, List<Batch> rows, List<String> warnings) {
            QueryError error = end.error();
            if (error != null) {
                throw new EvaluationException(error);
            } else if (rows.stream()
                            .flatMapToLong(batch -> Arrays.stream(batch.weights(), 0, batch.size()))
                            .reduce(0, LongMath::saturatedAdd)
                    > MOST_ROWS) {
                throw new EvaluationException(OneOff.answerExceeds(String.format(Locale.ROOT, "%,d rows", MOST_ROWS)));
            }
            long time = Objects.requireNonNull(end.time());
            snapshot = holds ? time : snapshot;
            answered.increment();
            return new Answer(end.columns(), time, rows, warnings, null);
        }

        private QueryRequest request(long id, String text, Map<String, Object> parameters, OneOff.@Nullable Why why) {
            return QueryRequest.once(
                    Command.Ask.nameOf(id), text, parameters, new OneOff(now, snapshot, mostBytes, MOST_ROWS, why));
        }

        @Override
        public void close() {
            if (hold != null) {
                job.tell(new Command.Cancel(hold));
                hold = null;
            }
        }
    }
}
