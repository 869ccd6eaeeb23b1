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
import org.jspecify.annotations.Nullable;

/**
 * Runs all steps of all plans of a job in one subtask, on one thread, in bounded pieces.
 *
 * <p>The main plan takes the store's changes. Others can be installed later, over its indexes. A step that must wait lets
 * the worker go on with all that ranks above it: its plan's later stages, older plans, and the main plan. Nothing waits
 * for what ranks below it, so no wait lasts.
 */
public final class Worker {
    public static final int MAIN_PLAN = 0;

    /** Starts the names of the state of all other plans, which no restore keeps. */
    static final String LATER_PLANS = "plan ";

    private final Host host;
    private final StateSpace state;
    private final Feed feed;
    private final PlanRunner main;
    private final Scans scans;
    private final LaterPlans later;
    private final Barrier barrier;
    private final Deque<Order> orders = new ArrayDeque<>(0);
    private long forgottenThrough = Snapshots.INITIAL;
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
        main = new PlanRunner(this, MAIN_PLAN, dataflow, Snapshots.INITIAL, progress, isDurable);
        scans = new Scans(main);
        later = new LaterPlans(this, main);
    }

    private static StateSpace withoutPassingState(StateSpace state) {
        state.drop(name -> RowBuffer.isInPassing(name) || name.startsWith(LATER_PLANS));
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
     * actions in the same order. Only they may install and drop plans.
     */
    public void atSnapshot(long snapshot, LongConsumer action) {
        orders.add(new Order(snapshot, action));
    }

    /**
     * Installs a plan over the exported indexes. Its first answer is as of the present snapshot.
     *
     * @param plan a number above all earlier ones
     * @param follows false to give just that answer
     */
    public void install(int plan, Dataflow dataflow, boolean follows) {
        later.install(plan, dataflow, follows);
    }

    /** The result hears nothing more of it. */
    public void drop(int plan) {
        later.drop(plan);
    }

    public boolean isInstalled(int plan) {
        return later.isInstalled(plan);
    }

    /** Does some of the work that can be done now, and tells whether there was any. */
    public boolean work() {
        boolean worked = workAbove(null, -1);
        long needed = main.finishedThrough();
        if (!later.isEmpty()) {
            later.sweep();
            needed = Math.min(needed, later.oldestRead());
        }
        if (needed > forgottenThrough) {
            forgottenThrough = needed;
            main.indexes().forEach(index -> index.forgetThrough(forgottenThrough));
        }

        return worked;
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
                main.indexes().forEach(VersionedCsr::applyAll);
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

    void await(PlanRunner held, int stage, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (!workAbove(held, stage) && !condition.getAsBoolean()) {
                awaitMessage();
            }
        }
    }

    private boolean workAbove(@Nullable PlanRunner held, int stage) {
        takeMessages();
        boolean startsMore = !barrier.isAwaited();
        if (held == main) {
            return main.run(stage + 1, startsMore);
        } else if (hasHeardFromPeer) {
            main.begin();
        }
        boolean worked = obeyOrders();
        long limit = orders.isEmpty() ? Snapshots.NEVER : orders.element().snapshot();
        worked |= main.pull(feed, limit, startsMore && (later.isEmpty() || !later.areFarBehind()));
        worked |= main.run(0, startsMore);
        return (!later.isEmpty() && main.isLoaded() && later.run(held, stage, startsMore)) || worked;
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
        return later.exported(index);
    }

    Host host() {
        return host;
    }

    StateSpace state() {
        return state;
    }
}
