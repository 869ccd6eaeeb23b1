package org.flinkcypher.jobs.output.history;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.KeyedStateStore;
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
public final class Committer implements Closeable {
    private final Admission admission;
    private final OutputSpec spec;
    private final boolean takesCheckpoints;
    private final Output target;
    private final String job;
    private final @Nullable History restored;
    private final boolean restarted;
    private final List<String> staged = new ArrayList<>();

    private History history;

    /** From a checkpoint of release 0.1.0, preferably that of a subtask with rows. */
    private @Nullable Resumption upgrade;

    /** The output's record, once it is this writer's. */
    private @Nullable OutputRecord reached;

    private boolean sawBarrier;
    private long stagedThrough = Snapshots.INITIAL;

    /** @param saved what {@link #save} gave, if the job was restored with that */
    Committer(
            Admission admission,
            boolean takesCheckpoints,
            RuntimeContext task,
            @Nullable KeyedStateStore state,
            byte @Nullable [] saved)
            throws IOException {
        this.admission = admission;
        this.takesCheckpoints = takesCheckpoints;
        spec = admission.output();
        job = task.getJobInfo().getJobId().toString();
        // Two copies, since the history is about to change.
        restored = saved == null ? null : StoredJson.read(saved, History.class, "The checkpoint");
        history = saved == null
                ? History.begin(job, admission.reconciled() == null ? Set.of() : Set.copyOf(spec.queries()))
                : StoredJson.read(saved, History.class, "The checkpoint");
        restarted =
                saved != null && history.job().equals(job) && task.getTaskInfo().getAttemptNumber() > 0;
        target = spec.opener().open(new Output.Writer(history.id(), restarted, state));
    }

    /** For an output that is added while the job runs, and was checked then. The caller keeps the state at one key for it. */
    public static Committer ofAddedOutput(
            OutputSpec spec, RuntimeContext task, KeyedStateStore state, byte @Nullable [] saved) throws IOException {
        StartMode entry = new StartMode(saved == null ? StartMode.Policy.APPEND : StartMode.Policy.REFUSE, null);
        return new Committer(new Admission(spec, entry, null), true, task, state, saved);
    }

    public void start() throws Exception {
        if (restored != null || !admission.entry().resumes()) {
            List<Batch> pending = history.pending();
            if (admit(target.look()) < pending.size()) {
                claim(pending.get(pending.size() - 1).checkpoint());
            }
        }
    }

    public void accept(CommitterInput delivery) throws Exception {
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

    public void reachBarrier(long checkpoint) throws Exception {
        if (!sawBarrier) {
            sawBarrier = true;
            claim(checkpoint);
        }
        seal(checkpoint);
    }

    public byte[] save() throws IOException {
        return StoredJson.write(history);
    }

    /** Whether some rows have yet to be committed. */
    public boolean owesRows() {
        return !staged.isEmpty() || !history.pending().isEmpty();
    }

    /** With checkpoints, a last one follows. */
    void finish() throws Exception {
        if (!takesCheckpoints) {
            if (reached == null) {
                claim(0);
            }
            seal(0);
            commitThrough(0);
        }
    }

    @Override
    public void close() throws IOException {
        target.close();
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

        OutputRecord found = target.look();
        List<Batch> committed = history.pending().subList(0, admit(found));
        for (String name : stagedIn(committed)) {
            target.drop(name);
        }
        committed.clear();
        List<String> needed = stagedIn(history.pending());
        if (admission.entry().policy() != StartMode.Policy.APPEND
                && !lost(needed).isEmpty()) {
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

    public void commitThrough(long checkpoint) throws Exception {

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

    private static List<String> stagedIn(List<Batch> batches) {
        List<String> names = new ArrayList<>();
        batches.forEach(batch -> names.addAll(batch.staged()));
        return names;
    }

    private static String newPosition() {
        return UUID.randomUUID().toString();
    }
}
