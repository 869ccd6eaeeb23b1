package org.flinkcypher.flink;

import java.io.DataInput;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.flinkcypher.dataflow.Profile;
import org.flinkcypher.dataflow.Supervisor;
import org.flinkcypher.store.Memos;

/** What a Flink operator adds to the running of its stage. */
final class StageSupervisor implements Supervisor {
    private final BooleanSupplier isCancelled;
    private final Profile profile;
    private final MemoState memo;
    private final Set<Integer> halted = new TreeSet<>();

    StageSupervisor(StateInitializationContext context, boolean loaded, Profile profile, BooleanSupplier isCancelled)
            throws Exception {
        this.isCancelled = isCancelled;
        this.profile = profile;
        memo = new MemoState(context, "halted");
        if (loaded) {
            memo.restored()
                    .forEach(bytes -> halted.addAll(Memos.decode(bytes, in -> Memos.readList(DataInput::readInt, in))));
        }
    }

    /** Ends long loops when the task is cancelled. Flink would otherwise kill the whole TaskManager. */
    @Override
    public void checkCancelled() {
        if (isCancelled.getAsBoolean()) {
            throw new CancelTaskException();
        }
    }

    Profile profile() {
        return profile;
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

    @Override
    public void halted(int step) {
        halted.add(step);
    }

    @Override
    public boolean wasHalted(int step) {
        return halted.contains(step);
    }

    void checkpoint() throws Exception {
        memo.write(Memos.encode(halted, (steps, out) -> Memos.writeList(steps, (step, to) -> to.writeInt(step), out)));
    }
}
