package org.flinkcypher.dataflow;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.jspecify.annotations.Nullable;

/** One operator in one subtask, wired to its consumers. */
final class HostedStep implements OperatorContext {
    /** No retraction comes for the error that halts a step, and those that came for others must not cancel it. */
    private static final long HALTING_WEIGHT = 1L << 40;

    private static final Operator HALTED = (port, changes) -> {};

    private final StageRunner runner;
    private final int id;
    private final Step step;
    private final Supervisor supervisor;
    private final List<Port> local = new ArrayList<>();
    private final List<Dispatcher.Route> remote = new ArrayList<>();

    /** For each port, how many senders have yet to end the initial snapshot. */
    private final int[] openSenders;

    private int openPorts;
    private boolean touched;
    private @Nullable Operator operator;
    private @Nullable IdentityHashMap<Object, Integer> sites;

    /** Where no row is ever retracted, one fault stands for all. */
    private @Nullable Fault lastingFault;

    private record Port(HostedStep step, int port) {}

    HostedStep(StageRunner runner, int id, Step step, int[] senders, Supervisor supervisor) {
        this.runner = runner;
        this.id = id;
        this.step = step;
        this.supervisor = supervisor;
        openSenders = senders;
        openPorts = senders.length;
        if (supervisor.wasHalted(id)) {
            operator = HALTED;
        }
    }

    static String statePrefix(int step) {
        return step + "/";
    }

    Step step() {
        return step;
    }

    void feed(HostedStep consumer, int port) {
        local.add(new Port(consumer, port));
    }

    void feed(Dispatcher.Route route) {
        remote.add(route);
    }

    Operator operator() {
        if (operator == null) {
            operator = step.spec().create(this);
        }
        return operator;
    }

    void accept(int port, Batch rows) {
        touched = true;
        run(operator -> operator.accept(port, rows));
    }

    /** In the initial snapshot ports end one by one, so that rows stream through operators that are ready for them. */
    void endInitialInput(int port) {
        if (--openSenders[port] > 0) {
            return;
        }
        run(operator -> operator.endInput(port));
        if (--openPorts == 0) {
            endInitialSnapshot();
        }
    }

    void endInitialSnapshot() {
        run(Operator::endSnapshot);
        if (lastingFault != null) {
            runner.faults().add(lastingFault, 1);
        }
        touched = false;
        remote.forEach(route -> runner.dispatcher().end(route, time()));
        local.forEach(port -> port.step().endInitialInput(port.port()));
    }

    /** Ends a later snapshot, once all earlier steps have. */
    void endSnapshot() {
        if (touched || nextWakeUp() <= time()) {
            run(operator -> {
                for (int port = openSenders.length - 1; port >= 0; port--) {
                    operator.endInput(port);
                }
                operator.endSnapshot();
            });
            touched = false;
        }
    }

    /** An error that the operator could not pin on a row halts this step, and with it only the queries that read it. */
    private void run(Consumer<Operator> work) {
        supervisor.enter(id);
        try {
            work.accept(operator());
        } catch (EvaluationException error) {
            operator = HALTED;
            supervisor.halted(id);
            String outlook =
                    step.changing() ? ". The query stays failed until the job resumes with an edited query" : "";
            EvaluationException lasting = new EvaluationException(error.code(), error.getMessage() + outlook);
            runner.faults().add(Fault.of(id, indexOf(error.site()), lasting, List.of()), HALTING_WEIGHT);
        }
        supervisor.leave();
    }

    private int indexOf(@Nullable Object site) {
        if (sites == null) {
            sites = new IdentityHashMap<>();
            List<?> all = step.spec().sites();
            for (int index = 0; index < all.size(); index++) {
                sites.putIfAbsent(all.get(index), index);
            }
        }
        return sites.getOrDefault(site, -1);
    }

    long nextWakeUp() {
        return operator().nextWakeUp();
    }

    @Override
    public void emit(Batch changes) {
        if (changes.isEmpty()) {
            return;
        }
        supervisor.checkCancelled();
        supervisor.emitted(id, changes.size());
        for (Dispatcher.Route route : remote) {
            runner.dispatcher().send(route, time(), changes);
        }
        for (Port port : local) {
            port.step().accept(port.port(), changes);
        }
    }

    @Override
    public void fail(EvaluationException error, List<Object> row, long weight) {
        Fault fault = Fault.of(id, indexOf(error.site()), error, row);
        if (step.changing() || step.mayRetract()) {
            runner.faults().add(fault, weight);
        } else {
            lastingFault = Fault.least(lastingFault, fault);
        }
    }

    @Override
    public long time() {
        return runner.time();
    }

    @Override
    public boolean hasLaterChanges() {
        return step.changing();
    }

    @Override
    public boolean mayRetract() {
        return step.mayRetract();
    }

    @Override
    public Shards shards() {
        return runner.shards();
    }

    @Override
    public StateSpace state() {
        return runner.state();
    }

    @Override
    public String stateName(String part) {
        return statePrefix(id) + part;
    }

    @Override
    public String inputStateName(int port, String part) {
        return statePrefix(step.inputs().get(port).step()) + part;
    }

    @Override
    public boolean owns(long key) {
        return runner.owns(key);
    }

    @Override
    public void checkCancelled() {
        supervisor.checkCancelled();
    }

    @Override
    public <T> @Nullable T sharedIndex(Class<T> type) {
        return step.shared() == null ? null : type.cast(supervisor.sharedIndex(id));
    }
}
