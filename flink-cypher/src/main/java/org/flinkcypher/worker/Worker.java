package org.flinkcypher.worker;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.GraphIndex;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.RowBuffer;
import org.flinkcypher.state.page.StateSpace;

/**
 * Runs all steps of all plans of a job in one subtask, on one thread, in bounded pieces.
 *
 * <p>The main plan takes the store's changes. Others can be installed later, over its indexes. They take short turns between its pieces. A step that must wait lets its plan's later stages go on, and those wait for no earlier one, so no wait lasts.
 */
public final class Worker {
    public static final int MAIN_PLAN = 0;

    private final Host host;
    private final StateSpace state;
    private final Feed feed;
    private final PlanRunner main;
    private final ScanInputs scans;
    private final KeptGraph graph;
    private final LaterPlans later;
    private final Barrier barrier;
    private final Deque<Order> orders = new ArrayDeque<>(0);

    private boolean hasEndedTables;

    private boolean hasHeardFromPeer;

    public enum Rest {
        NOT_YET,
        REACHED,

        /** Flink has given the checkpoint up, and the state is in no condition to be saved. */
        ABANDONED
    }

    /** Something to do once the feed has closed a snapshot. */
    private record Order(long snapshot, LongConsumer action) {}

    /** A worker that takes no checkpoints. */
    public Worker(Dataflow dataflow, Host host, StateSpace state, Feed feed) {
        this(dataflow, host, state, feed, new LoadProgress(), false);
    }

    /** A worker that goes on from the state, and keeps {@code progress} current for checkpoints. */
    public Worker(Dataflow dataflow, Host host, StateSpace state, Feed feed, LoadProgress progress) {
        this(dataflow, host, withoutPassingState(state), feed, progress, true);
    }

    private Worker(
            Dataflow dataflow, Host host, StateSpace state, Feed feed, LoadProgress progress, boolean isDurable) {
        this.host = host;
        this.state = state;
        this.feed = feed;
        barrier = new Barrier(host);
        main = new PlanRunner(this, MAIN_PLAN, dataflow, Snapshots.INITIAL, state, this::await, progress, isDurable);
        scans = new ScanInputs(main);
        graph = new KeptGraph(main);
        later = new LaterPlans(this, graph);
    }

    private static StateSpace withoutPassingState(StateSpace state) {
        state.drop(RowBuffer::isInPassing);
        return state;
    }

    /** Takes changes to one of {@link Dataflow#tables()}. Those of later snapshots may come only when the feed is asked. */
    public void scan(long snapshot, int table, Batch changes) {
        scans.feed(snapshot, table, changes);
    }

    /** Says that a table has no more rows in the initial snapshot, which lets other rows stream past its index. */
    public void endTable(int table) {
        scans.end(table);
    }

    /** Ends every snapshot up to this one. */
    public void closeThrough(long snapshot) {
        if (!hasEndedTables) {
            hasEndedTables = true;
            scans.endAll();
        }
        main.closeThrough(snapshot);
    }

    /**
     * Stops the feed at a snapshot, or at once if it is past it, and tells the action where. Every worker must be given the same
     * actions in the same order. Only they may install plans.
     */
    public void atSnapshot(long snapshot, LongConsumer action) {
        orders.add(new Order(snapshot, action));
    }

    public void install(Installation plan) {
        later.install(plan);
    }

    /** Keeps the present snapshot and all later ones readable, until this number is dropped or that would take too much memory. */
    public void hold(int number) {
        later.hold(number, main.fedThrough());
    }

    /** The result hears nothing more of it. */
    public void drop(int plan) {
        later.drop(plan);
    }

    public boolean isInstalled(int plan) {
        return later.isInstalled(plan);
    }

    /** Whether a plan that runs once has sent this worker's whole share of its answer. */
    public boolean hasAnswered(int plan) {
        return later.hasAnswered(plan);
    }

    /** Does some of the work that can be done now, and tells whether there was any. */
    public boolean work() {
        takeMessages();
        boolean startsMore = !barrier.isAwaited();
        if (hasHeardFromPeer) {
            main.begin();
        }
        boolean worked = obeyOrders();
        long limit = orders.isEmpty() ? Snapshots.NEVER : orders.element().snapshot();
        worked |= main.pull(feed, limit, startsMore && !waitsForLaterPlans());
        worked |= main.run(0, startsMore);
        long needed = main.finishedThrough();
        if (!later.isEmpty()) {
            worked |= main.isLoaded() && later.run(!startsMore);
            later.sweep();
            needed = Math.min(needed, later.oldestRead());
        }
        graph.forgetThrough(needed);
        return worked;
    }

    /** Whether the feed is held up because installed plans are far behind it. */
    public boolean waitsForLaterPlans() {
        return !later.isEmpty() && later.areFarBehind();
    }

    /** Frees what the installed plans hold. Call it once, last. */
    public void close() {
        later.close();
        graph.close();
    }

    /** Waits a little for a message. Call it when {@link #work} has found nothing to do. */
    public void awaitMessage() {
        host.checkCancelled();
        Message message = host.await();
        if (message != null) {
            receive(message);
        }
    }

    /**
     * Works towards the moment at which all workers stand at one snapshot, or inside the initial one, with nothing in flight.
     * Call it, and {@link #awaitMessage} in between, until that is reached or abandoned. The state is then ready to be flushed.
     */
    public Rest comeToRest(long checkpoint) {
        barrier.reach(checkpoint);
        while (true) {
            do {
                if (checkpoint != Barrier.END) {
                    main.suspend();
                }
            } while (work());
            if (barrier.isAbandoned(checkpoint)) {
                barrier.pass(checkpoint);
                return Rest.ABANDONED;
            } else if (barrier.mustVote()) {
                barrier.vote(checkpoint);
            }
            if (barrier.allAreAtRest(checkpoint)) {
                barrier.pass(checkpoint);
                main.save();
                return Rest.REACHED;
            } else if (!barrier.mustVote()) {
                return Rest.NOT_YET;
            }
        }
    }

    /** The same at the end of the input, where rest comes only when all work is done. */
    public Rest finish() {
        return comeToRest(Barrier.END);
    }

    /** Says that this worker may never reach a checkpoint's barrier, so that no peer waits there. */
    public void abandon(long checkpoint) {
        barrier.abandon(checkpoint);
    }

    /** Whether a peer waits at a barrier that this worker has yet to read. */
    public boolean isAwaited() {
        return barrier.isAwaited();
    }

    /** Whether the main plan has finished here all that the feed has given it. */
    public boolean isCaughtUp() {
        return main.isLoaded() && main.finishedThrough() == main.fedThrough();
    }

    public PlanFigures figures() {
        return new PlanFigures(main.dataflow(), main.profile(), state);
    }

    private void await(int stage, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            takeMessages();
            if (!main.run(stage + 1, !barrier.isAwaited()) && !condition.getAsBoolean()) {
                awaitMessage();
            }
        }
    }

    private boolean obeyOrders() {
        boolean obeyed = false;
        while (!orders.isEmpty() && main.isLoaded() && orders.element().snapshot() <= main.fedThrough()) {
            orders.remove().action().accept(main.fedThrough());
            obeyed = true;
        }
        return obeyed;
    }

    void takeMessages() {
        for (Message message = host.poll(); message != null; message = host.poll()) {
            receive(message);
        }
    }

    private void receive(Message message) {
        if (message instanceof Message.Vote vote) {
            barrier.receive(vote);
        } else if (message instanceof Message.Abandon abandon) {
            barrier.receive(abandon);
        } else if (message instanceof Message.OfPlan about && about.plan() != MAIN_PLAN) {
            later.receive(about.plan(), message);
        } else {
            hasHeardFromPeer = true;
            main.receive(message);
        }
    }

    void send(int peer, Message message) {
        barrier.noteSent();
        host.send(peer, message);
    }

    void tellPeers(Message message) {
        for (int peer = 0; peer < host.placement().workers(); peer++) {
            if (peer != host.placement().worker()) {
                send(peer, message);
            }
        }
    }

    VersionedCsr exported(GraphIndex index) {
        return graph.index(index);
    }

    Host host() {
        return host;
    }
}
