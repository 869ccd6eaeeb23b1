package org.flinkcypher.jobs.output.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Resumption;
import org.flinkcypher.jobs.output.history.History.Batch;
import org.flinkcypher.jobs.output.history.OutputRecord.Contents;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of an output. The rows between two barriers are a batch, which stays staged until its checkpoint is
 * complete and is then committed together with the output's record. After a restore that record tells which batches got
 * out, and the others are committed then, however much later that is.
 *
 * <p>The output is looked at as soon as the task starts, but claimed only at the first barrier, unless rows are owed.
 * Flink sends no barrier until all tasks run, so a job that one output refuses disturbs the writer of no other.
 */
@SuppressWarnings("NullAway.Init")
final class OutputCommitter extends AbstractStreamOperator<Void> implements OneInputStreamOperator<Delivery, Void> {
    private static final long serialVersionUID = 1L;

    /** All of an output's keyed state is under one key. */
    static final String KEY = "";

    private final Admission admission;
    private final OutputSpec spec;
    private final boolean takesCheckpoints;

    private transient ListState<byte[]> state;
    private transient Output target;
    private transient String job;
    private transient History history;
    private transient @Nullable History restored;
    private transient boolean restarted;

    /** From a checkpoint of release 0.1.0, preferably that of a subtask with rows. */
    private transient @Nullable Resumption upgrade;

    /** The output's record, once it is this writer's. */
    private transient @Nullable OutputRecord reached;

    private transient boolean sawBarrier;
    private transient List<String> staged;
    private transient long stagedThrough;

    OutputCommitter(Admission admission, boolean takesCheckpoints) {
        this.admission = admission;
        this.spec = admission.output();
        this.takesCheckpoints = takesCheckpoints;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("history", BytePrimitiveArraySerializer.INSTANCE));
        job = getRuntimeContext().getJobInfo().getJobId().toString();
        history = History.begin(job, admission.reconciled() == null ? Set.of() : Set.copyOf(spec.queries()));
        for (byte[] saved : state.get()) {
            history = StoredJson.read(saved, History.class, "The checkpoint");
            // A copy, since the history is about to change.
            restored = StoredJson.read(saved, History.class, "The checkpoint");
            restarted = history.job().equals(job)
                    && getRuntimeContext().getTaskInfo().getAttemptNumber() > 0;
        }
        staged = new ArrayList<>();
        stagedThrough = Snapshots.INITIAL;
        target = spec.opener()
                .open(new Output.Writer(history.id(), restarted, spec.keyed() ? context.getKeyedStateStore() : null));
    }

    @Override
    public void open() throws Exception {
        if (restored != null || !admission.entry().resumes()) {
            List<Batch> pending = history.pending();
            if (admit(target.look()) < pending.size()) {
                claim(pending.get(pending.size() - 1).checkpoint());
            }
        }
    }

    @Override
    public void processElement(StreamRecord<Delivery> element) throws Exception {
        Delivery delivery = element.getValue();
        if (delivery.rows() != null) {
            if (!takesCheckpoints && reached == null) {
                claim(0);
            }
            staged.add(target.stage(delivery.query(), delivery.rows()));
            stagedThrough = Math.max(stagedThrough, delivery.time());
        } else if (delivery.resumption() != null) {
            note(delivery.query(), delivery.resumption());
        } else {
            history.unreconciled().remove(delivery.query());
        }
    }

    private void note(String query, Resumption resumption) {
        admission.admitQuery(query, resumption, restored);
        if (resumption.unrecorded() && resumption.continues() && (upgrade == null || resumption.hasRows())) {
            upgrade = resumption;
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        if (!sawBarrier) {
            sawBarrier = true;
            claim(checkpoint);
        }
        seal(checkpoint);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        state.update(List.of(StoredJson.write(history)));
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        commitThrough(checkpoint);
    }

    /** With checkpoints, a last one follows. */
    @Override
    public void finish() throws Exception {
        if (!takesCheckpoints) {
            if (reached == null) {
                claim(0);
            }
            seal(0);
            commitThrough(0);
        }
    }

    @Override
    public void close() throws Exception {
        if (target != null) {
            target.close();
        }
        super.close();
    }

    /** Returns how many of the pending batches the output holds already. */
    private int admit(OutputRecord found) throws Exception {
        if (reached != null) {
            if (!found.equals(reached)) {
                throw new OutputTakenException(spec.name());
            }
            return 0;
        }
        if (restored != null) {
            if (restarted && !found.job().isEmpty() && !found.job().equals(job)) {
                throw new OutputTakenException(spec.name());
            }
            return admission.admitReturning(history, found);
        }
        if (upgrade == null) {
            admission.admitNewcomer(found);
        } else if (admission.admitUpgrade(found, upgrade.hasRows())) {
            target.requireEndsAt(Objects.requireNonNullElse(admission.entry().checkpoint(), 0L), upgrade.frontier());
        }
        return 0;
    }

    /** Makes the output this job's, and commits what the restored checkpoint still owes it. */
    private void claim(long checkpoint) throws Exception {
        selectKey();
        OutputRecord found = target.look();
        List<Batch> committed = history.pending().subList(0, admit(found));
        for (String name : stagedIn(committed)) {
            target.drop(name);
        }
        committed.clear();
        List<String> needed = stagedIn(history.pending());
        if (admission.entry().policy() != Entry.Policy.APPEND && !lost(needed).isEmpty()) {
            throw admission.missingRows();
        }
        needed.addAll(staged);
        OutputRecord mine = claimed(found);
        // Only the claim of another job removes what this one has just staged.
        if (!lost(staged).isEmpty() || !target.claim(found, mine, needed, checkpoint)) {
            throw new OutputTakenException(spec.name());
        }
        reach(mine);
        history.queries().addAll(spec.queries());
        for (Batch batch : history.pending()) {
            batch.staged().removeAll(lost(batch.staged()));
        }
        commitThrough(Long.MAX_VALUE);
    }

    private List<String> lost(List<String> names) throws Exception {
        List<String> lost = new ArrayList<>();
        for (String name : names) {
            if (!target.isStaged(name)) {
                lost.add(name);
            }
        }
        return lost;
    }

    private OutputRecord claimed(OutputRecord found) {
        long time = found.time();
        if (admission.reconciled() != null) {
            time = Math.max(time, admission.reconciled().time());
        } else if (upgrade != null && !found.accountsForAll()) {
            time = upgrade.frontier();
        }
        return found.accountsForAll()
                ? new OutputRecord(found.contents(), found.position(), job, found.checkpoint(), time, spec.form())
                : new OutputRecord(Contents.ADOPTED, newPosition(), job, found.checkpoint(), time, spec.form());
    }

    private void seal(long checkpoint) {
        if (!staged.isEmpty()) {
            history.pending().add(new Batch(newPosition(), checkpoint, stagedThrough, new ArrayList<>(staged)));
            staged.clear();
        }
    }

    private void commitThrough(long checkpoint) throws Exception {
        selectKey();
        List<Batch> pending = history.pending();
        while (reached != null && !pending.isEmpty() && pending.get(0).checkpoint() <= checkpoint) {
            Batch batch = pending.remove(0);
            OutputRecord next = new OutputRecord(
                    Contents.WRITTEN,
                    batch.position(),
                    job,
                    batch.checkpoint(),
                    Math.max(reached.time(), batch.time()),
                    spec.form());
            if (!target.commit(reached, next, batch.staged())) {
                throw new OutputTakenException(spec.name());
            }
            reach(next);
        }
    }

    private void reach(OutputRecord next) {
        reached = next;
        history = history.at(next);
    }

    private void selectKey() {
        if (spec.keyed()) {
            setCurrentKey(KEY);
        }
    }

    private static List<String> stagedIn(List<Batch> batches) {
        List<String> names = new ArrayList<>();
        batches.forEach(batch -> names.addAll(batch.staged()));
        return names;
    }

    private static String newPosition() {
        return UUID.randomUUID().toString();
    }
}
