package org.flinkcypher.jobs.output.history;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.cluster.KeyGroups;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.JsonValues;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.Difference.Tally;
import org.jspecify.annotations.Nullable;

/**
 * Lets a fresh start go on from what an output holds of one query. It reads the output, and holds back the job's records
 * while the job replays the time that the output already shows. With the next snapshot it writes the difference, and from
 * then on it passes every record on.
 */
@SuppressWarnings("NullAway.Init")
final class Reconciler extends AbstractStreamOperator<Outgoing> implements OneInputStreamOperator<Outgoing, Outgoing> {
    private static final long serialVersionUID = 1L;
    private static final Tally NONE = new Tally(0, null, null);

    static final OutputTag<CommitterInput> DONE = new OutputTag<>("reconciled", CommitterInput.TYPE);

    private final Admission admission;
    private final String query;
    private final Difference difference;
    private final long every;

    private transient MapState<String, Tally> tallies;
    private transient ListState<Long> savedHeldThrough;
    private transient boolean startsAfresh;

    /** Has an element while the query is failing. No difference can be written then. */
    private transient ListState<Boolean> savedFailing;

    private transient boolean failing;

    /** The last snapshot that the output shows, or null once the difference has been written. */
    private transient @Nullable Long heldThrough;

    Reconciler(Admission admission, String query, Difference difference, long every) {
        this.admission = admission;
        this.query = query;
        this.difference = difference;
        this.every = every;
    }

    /** The snapshot that takes the difference. A later one than the initial graph might never come. */
    static long snapshotAfter(long heldThrough, long every) {
        return heldThrough == Snapshots.INITIAL ? heldThrough : Snapshots.showing(heldThrough, every) + every;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        savedHeldThrough = context.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>("held-through-v1", Types.LONG));
        heldThrough = Iterables.getFirst(savedHeldThrough.get(), null);
        startsAfresh = !context.isRestored();
        savedFailing = context.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>("failing-v1", Types.BOOLEAN));
        failing = !Iterables.isEmpty(savedFailing.get());
        TaskInfo task = getRuntimeContext().getTaskInfo();
        int owner = KeyGroups.subtaskOf(
                OutputCommitter.KEY, task.getMaxNumberOfParallelSubtasks(), task.getNumberOfParallelSubtasks());
        // If the scheduler starts several subtasks, the one that owns the key gets all records, and the others stay
        // idle.
        if (owner != task.getIndexOfThisSubtask()) {
            heldThrough = null;
            startsAfresh = false;
            savedHeldThrough.clear();
            savedFailing.clear();
        }
    }

    @Override
    public void open() throws Exception {
        tallies = getPartitionedState(new MapStateDescriptor<>("tallies-v1", Types.STRING, Types.POJO(Tally.class)));
        OutputRecord held = admission.reconciled();
        if (held != null && startsAfresh) {
            setCurrentKey(OutputCommitter.KEY);
            heldThrough = held.time();
            String name = JsonValues.text(query);
            try (Output target = admission.output().opener().open(Output.Writer.NONE)) {
                target.readAll(record -> hold(record, name));
            }
            savedHeldThrough.update(List.of(heldThrough));
        }
    }

    private void hold(Outgoing record, String name) throws Exception {
        Optional<ChangeLine> parsed = lineOf(record);
        boolean isShared = admission.output().queries().size() > 1;
        if (difference instanceof Difference.OfUpserts
                ? record.key() == null
                : parsed.isEmpty() || (isShared && parsed.get().query() == null)) {
            throw new UsageException("The " + admission.output().name()
                    + " holds rows in another form than this job writes, so --reconcile cannot compare them."
                    + " Choose another --out.");
        }
        if (parsed.isPresent()) {
            ChangeLine line = parsed.get();
            heldThrough = Math.max(Objects.requireNonNull(heldThrough), line.time());
            if (line.row() == null || (line.query() != null && !line.query().equals(name))) {
                return;
            }
        }
        String subject = difference.subject(record);
        Tally tally = Objects.requireNonNullElse(tallies.get(subject), NONE);
        tallies.put(subject, new Tally(tally.copies() - diff(parsed), record, null));
    }

    @Override
    public void processElement(StreamRecord<Outgoing> element) throws Exception {
        if (heldThrough != null) {
            Outgoing record = element.getValue();
            if (record.tellsFailure()) {
                failing = true;
                savedFailing.update(List.of(true));
                return;
            }
            if (failing) {
                failing = false;
                savedFailing.clear();
                // The difference waits for the snapshot in which the query has recovered.
                if (record.time() > snapshotAfter(heldThrough, every)) {
                    heldThrough = record.time() - every;
                    savedHeldThrough.update(List.of(heldThrough));
                }
            }
            Optional<ChangeLine> line = lineOf(record);
            boolean isRow = record.isWritten() && (line.isEmpty() || line.get().row() != null);
            long due = snapshotAfter(heldThrough, every);
            if (isRow && record.time() <= due) {
                String subject = difference.subject(record);
                Tally tally = Objects.requireNonNullElse(tallies.get(subject), NONE);
                tallies.put(subject, new Tally(tally.copies() + diff(line), tally.held(), record));
                return;
            }
            if (record.time() < due) {
                return;
            }
            finish();
        }
        output.collect(element);
    }

    @Override
    public void finish() throws Exception {
        if (heldThrough == null || failing) {
            return;
        }
        setCurrentKey(OutputCommitter.KEY);
        for (Tally tally : tallies.values()) {
            Outgoing record =
                    difference.settle(tally, Snapshots.showing(heldThrough, every), snapshotAfter(heldThrough, every));
            if (record != null) {
                output.collect(new StreamRecord<>(record));
            }
        }
        tallies.clear();
        savedHeldThrough.clear();
        heldThrough = null;
        output.collect(DONE, new StreamRecord<>(CommitterInput.reconciled(query)));
    }

    private static Optional<ChangeLine> lineOf(Outgoing record) {
        return record.key() == null ? ChangeLine.parse(record.value()) : Optional.empty();
    }

    private static long diff(Optional<ChangeLine> line) {
        return line.map(ChangeLine::diff).orElse(0L);
    }
}
