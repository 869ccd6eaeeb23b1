package org.flinkcypher.dataflow;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.operator.ScanSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;

/**
 * Runs the steps of one stage in one subtask, on one thread.
 *
 * <p>Rows go to their operator as they come, once every sender has closed the snapshots before theirs, so a large
 * snapshot need not fit in memory here. It ends when every sender has closed it. So once all senders stand at one frontier, as they do at a checkpoint barrier,
 * nothing is pending here.
 */
public final class StageRunner {
    private final int subtask;
    private final int parallelism;
    private final Shards shards;
    private final StateSpace state;
    private final Dispatcher dispatcher;
    private final Frontier frontier;
    private final FaultOutbox faults;
    private final boolean readsClock;
    private final HostedStep[] byId;
    private final List<HostedStep> steps = new ArrayList<>();
    private final List<List<Scan>> scans = new ArrayList<>();
    private final BitSet endedTables = new BitSet();
    private final TreeMap<Long, List<Packet.Part>> pending = new TreeMap<>();

    private boolean loaded;
    private boolean begun;
    private long time = Snapshots.INITIAL;

    private record Scan(HostedStep step, int[] columns) {}

    /** Where {@code loaded}, the state is restored from after the initial snapshot. */
    public StageRunner(
            Dataflow dataflow,
            int stage,
            int subtask,
            int parallelism,
            Shards shards,
            StateSpace state,
            boolean loaded,
            Outbox outbox) {
        this(dataflow, stage, subtask, parallelism, shards, state, loaded, outbox, Supervisor.NONE);
    }

    public StageRunner(
            Dataflow dataflow,
            int stage,
            int subtask,
            int parallelism,
            Shards shards,
            StateSpace state,
            boolean loaded,
            Outbox outbox,
            Supervisor supervisor) {
        this.subtask = subtask;
        this.parallelism = parallelism;
        this.shards = shards;
        this.state = state;
        this.loaded = loaded;
        dispatcher = new Dispatcher(dataflow, stage, subtask, parallelism, shards, outbox);
        frontier = new Frontier(dataflow.predecessors(stage), parallelism);
        faults = new FaultOutbox(dataflow, stage, dispatcher);
        readsClock = dataflow.readsClock();
        byId = new HostedStep[dataflow.steps().size()];
        wireSteps(dataflow, stage, supervisor);
        wireResults(dataflow);
        if (stage == 0) {
            dataflow.tables().forEach(this::wireScans);
        }
    }

    /** Takes changes to one of {@link Dataflow#tables()}, in stage 0. Times must not go back. */
    public void scan(long snapshot, int table, Batch changes) {
        if (snapshot == Snapshots.INITIAL) {
            begin();
            feedScans(table, changes);
            return;
        }
        finishInitialTables();
        runThrough(snapshot - 1);
        pendingAt(snapshot).add(new Packet.Part(snapshot, table, 0, changes));
        deliverEarly(snapshot);
        if (changes.size() >= Batch.MAX_ROWS) {
            // Later stages must hear that the snapshots before this one are closed, even those that get no rows from
            // here.
            dispatcher.flush();
        }
    }

    /** Says that a table has no more rows in the initial snapshot, which lets other rows stream past its index. */
    public void endTable(int table) {
        if (!loaded && !endedTables.get(table)) {
            begin();
            endedTables.set(table);
            scans.get(table).forEach(scan -> scan.step().endInitialInput(0));
            dispatcher.flush();
        }
    }

    /** Ends every snapshot up to this one, in stage 0. */
    public void closeThrough(long snapshot) {
        finishInitialTables();
        runThrough(snapshot);
        dispatcher.flush();
    }

    /** Takes a packet, in any later stage. */
    public void receive(Packet packet) {
        begin();
        for (Packet.Part part : packet.parts()) {
            if (part.time() == Snapshots.INITIAL) {
                deliver(part);
            } else {
                pendingAt(part.time()).add(part);
            }
        }
        frontier.note(packet);
        if (frontier.hasStarted()) {
            finishInitialSnapshot();
            runThrough(frontier.closedThrough());
            if (frontier.closedThrough() != Snapshots.NEVER) {
                deliverEarly(frontier.closedThrough() + 1);
            }
        }
        dispatcher.flush();
    }

    long time() {
        return time;
    }

    StateSpace state() {
        return state;
    }

    Shards shards() {
        return shards;
    }

    Dispatcher dispatcher() {
        return dispatcher;
    }

    boolean owns(long key) {
        return shards.subtask(key, parallelism) == subtask;
    }

    FaultOutbox faults() {
        return faults;
    }

    private void wireSteps(Dataflow dataflow, int stage, Supervisor supervisor) {
        for (int id = 0; id < byId.length; id++) {
            Step step = dataflow.steps().get(id);
            if (step.stage() == stage) {
                int[] senders = step.spec() instanceof ScanSpec
                        ? new int[] {1}
                        : step.inputs().stream()
                                .mapToInt(input -> byId[input.step()] == null ? parallelism : 1)
                                .toArray();
                byId[id] = new HostedStep(this, id, step, senders, supervisor);
                steps.add(byId[id]);
            }
            for (int port = 0; port < step.inputs().size(); port++) {
                Step.Input input = step.inputs().get(port);
                HostedStep producer = byId[input.step()];
                if (producer != null && step.stage() == stage) {
                    producer.feed(byId[id], port);
                } else if (producer != null) {
                    producer.feed(new Dispatcher.Route(step.stage(), id, port, input.exchange()));
                }
            }
        }
    }

    private void wireResults(Dataflow dataflow) {
        for (int query = 0; query < dataflow.results().size(); query++) {
            ResultSpec result = dataflow.results().get(query);
            List<Integer> columns = IntStream.range(0, result.width()).boxed().toList();
            Exchange exchange = result.ordered() ? Exchange.SINGLE : new Exchange(Exchange.Kind.BY_IDENTITY, columns);
            if (byId[result.step()] != null) {
                byId[result.step()].feed(new Dispatcher.Route(dataflow.stageCount(), query, 0, exchange));
            }
        }
    }

    private void wireScans(TableProjection table) {
        List<Scan> readers = new ArrayList<>();
        for (HostedStep step : steps) {
            if (step.step().spec() instanceof ScanSpec scan && scan.table().equals(table.table())) {
                readers.add(new Scan(
                        step,
                        scan.fields().stream().mapToInt(table.fields()::indexOf).toArray()));
            }
        }
        scans.add(readers);
    }

    /** Steps with no input have all their rows from the start. */
    private void begin() {
        if (!begun && !loaded) {
            begun = true;
            for (HostedStep step : steps) {
                if (step.step().inputs().isEmpty() && !(step.step().spec() instanceof ScanSpec)) {
                    step.endInitialSnapshot();
                }
            }
        }
    }

    private void finishInitialTables() {
        if (!loaded) {
            begin();
            for (int table = 0; table < scans.size(); table++) {
                endTable(table);
            }
            finishInitialSnapshot();
        }
    }

    private void finishInitialSnapshot() {
        if (!loaded) {
            loaded = true;
            faults.passOn(time);
            dispatcher.closeThrough(Snapshots.INITIAL);
        }
    }

    private void runThrough(long through) {
        for (long next = nextSnapshot(); next <= through && next != Snapshots.NEVER; next = nextSnapshot()) {
            time = next;
            dispatcher.closeThrough(next - 1);
            List<Packet.Part> parts = pending.remove(next);
            if (parts != null) {
                parts.forEach(this::deliver);
            }
            steps.forEach(HostedStep::endSnapshot);
            faults.passOn(time);
        }
        dispatcher.closeThrough(through);
    }

    /** Delivers what has come of the first open snapshot, which stays pending until it is closed. */
    private void deliverEarly(long snapshot) {
        List<Packet.Part> parts = pending.get(snapshot);
        if (parts != null) {
            time = snapshot;
            parts.forEach(this::deliver);
            parts.clear();
        }
    }

    private long nextSnapshot() {
        long next = pending.isEmpty() ? Snapshots.NEVER : pending.firstKey();
        if (readsClock) {
            for (HostedStep step : steps) {
                next = Math.min(next, step.nextWakeUp());
            }
        }
        return next;
    }

    private List<Packet.Part> pendingAt(long snapshot) {
        return pending.computeIfAbsent(snapshot, key -> new ArrayList<>());
    }

    private void deliver(Packet.Part part) {
        Batch rows = part.rows();
        if (rows == null) {
            byId[part.target()].endInitialInput(part.port());
        } else if (part.target() == Packet.Part.FAULTS) {
            faults.add(rows);
        } else if (scans.isEmpty()) {
            byId[part.target()].accept(part.port(), rows);
        } else {
            feedScans(part.target(), rows);
        }
    }

    private void feedScans(int table, Batch changes) {
        for (Scan scan : scans.get(table)) {
            scan.step().accept(0, changes.select(scan.columns()));
        }
    }
}
