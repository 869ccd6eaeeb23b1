package org.flinkcypher.jobs.output.history;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.OutputRecord.Contents;

/** Adds the operators of one output to a job: {@code rows of each query → [Reconciler] → … → OutputCommitter}. */
public final class OutputWiring {
    private final Admission admission;
    private final long every;
    private final long neededSnapshot;
    private final boolean trimmed;
    private final List<DataStream<CommitterInput>> inputs = new ArrayList<>();

    private OutputWiring(Admission admission, long every, long neededSnapshot, boolean trimmed) {
        this.admission = admission;
        this.every = every;
        this.neededSnapshot = neededSnapshot;
        this.trimmed = trimmed;
    }

    /** For an output that the job looks at only when it runs. */
    public static OutputWiring unchecked(OutputSpec spec, StartMode entry) {
        return new OutputWiring(new Admission(spec, entry, null), 0, Snapshots.INITIAL, false);
    }

    /** A fresh start into a used output is refused here, before the job is submitted, unless that job may recover. */
    public static OutputWiring of(OutputSpec spec, OutputRequest request) throws Exception {
        StartMode entry = request.entry();
        long every = request.every();
        boolean mayRecover = request.mayRecover();
        boolean reconciles = entry.policy() == StartMode.Policy.RECONCILE;
        if (!reconciles && (entry.resumes() || mayRecover)) {
            return unchecked(spec, entry);
        }
        try (Output output = spec.opener().open(Output.Writer.NONE)) {
            OutputRecord found = output.look();
            boolean readsOutput = reconciles && !entry.resumes() && found.contents() != Contents.NOTHING;

            boolean trimmed = reconciles && output.isTrimmed();
            // The record says up to when alerts have been reported. Changes and upserts need the rows themselves.
            if (readsOutput
                    && trimmed
                    && (request.differenceOfLines() instanceof Difference.OfChanges
                            || found.contents() == Contents.UNRECORDED)) {
                throw new UsageException("The broker has deleted the oldest records of the " + spec.name()
                        + ", so --reconcile cannot tell what its readers hold. Go on with --resume, write the whole "
                        + "answer again with --append, or choose another --out.");
            }
            if (readsOutput && found.contents() == Contents.UNRECORDED) {
                found = new OutputRecord(found.contents(), "", "", 0, lastSnapshot(spec, output), "");
            }
            Admission admission = new Admission(spec, entry, readsOutput ? found : null);
            if (!entry.resumes() && !mayRecover) {
                admission.admitNewcomer(found);
            }
            return new OutputWiring(
                    admission,
                    every,
                    reconciles ? Reconciler.snapshotAfter(found.time(), every) : Snapshots.INITIAL,
                    trimmed);
        }
    }

    private static long lastSnapshot(OutputSpec spec, Output output) throws Exception {
        AtomicLong last = new AtomicLong(Snapshots.INITIAL);
        output.readAll(record -> last.accumulateAndGet(
                ChangeLine.parse(record.value())
                        .orElseThrow(
                                () -> new UsageException(
                                        "The " + spec.name()
                                                + " has no record, and rows without a time, so --reconcile cannot tell how far it has come."
                                                + " Resume the job that wrote it, write after its rows with --append, or choose another --out."))
                        .time(),
                Math::max));
        return last.get();
    }

    /** The snapshot with which the difference from the output's rows is written. */
    public long neededSnapshot() {
        return neededSnapshot;
    }

    /** Whether a query's records must pass through {@link #reconciled}, as one stream in the order of snapshots. */
    public boolean reconciles() {
        return admission.entry().policy() == StartMode.Policy.RECONCILE;
    }

    public DataStream<Outgoing> reconciled(
            String query, String label, DataStream<Outgoing> records, Difference difference) {
        Difference unsent = difference instanceof Difference.OfAlerts alerts
                ? new Difference.OfAlerts(alerts.columns(), trimmed)
                : difference;
        SingleOutputStreamOperator<Outgoing> reconciled = records.keyBy(record -> OutputCommitter.KEY, Types.STRING)
                .transform("Reconcile " + query, Outgoing.TYPE, new Reconciler(admission, query, unsent, every))
                .uid("reconcile:" + query + label)
                .setParallelism(1);
        inputs.add(reconciled.getSideOutput(Reconciler.DONE));
        return reconciled;
    }

    /** Lets the output compare what it holds with what the query has emitted before a restore. */
    public void follow(QueryOutput result) {
        String query = result.schema().name();
        inputs.add(result.resumptions()
                .map(resumption -> CommitterInput.ofResumption(query, resumption), CommitterInput.TYPE)
                .name("Resumption of " + query)
                .setParallelism(result.parallel().getParallelism()));
    }

    public void add(DataStream<CommitterInput> rows) {
        inputs.add(rows);
    }

    /** Adds the committer, after all its inputs. */
    @SuppressWarnings("unchecked")
    public void commit() {
        DataStream<CommitterInput> all =
                inputs.stream().reduce((left, right) -> left.union(right)).orElseThrow();
        OutputSpec spec = admission.output();
        // Never chained: Flink cannot restore a task in which only some operators have finished.
        (spec.keyed() ? all.keyBy(delivery -> OutputCommitter.KEY, Types.STRING) : all.global())
                .transform(
                        "Write " + String.join(", ", spec.queries()) + " to " + spec.name(),
                        Types.VOID,
                        new OutputCommitter(admission, takesCheckpoints(all.getExecutionEnvironment())))
                .uid(spec.uid())
                .forceNonParallel();
    }

    /** Refuses a job that would end without the checkpoint that commits its last rows. */
    public static boolean takesCheckpoints(StreamExecutionEnvironment environment) {
        boolean enabled = environment.getCheckpointConfig().isCheckpointingEnabled();
        if (enabled
                && !environment.getConfiguration().get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH)) {
            throw new UsageException("An output needs a checkpoint after its last row. Leave "
                    + CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH.key() + " on.");
        }
        return enabled;
    }
}
