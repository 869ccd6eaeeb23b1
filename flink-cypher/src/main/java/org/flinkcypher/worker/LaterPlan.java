package org.flinkcypher.worker;

import java.io.UncheckedIOException;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.PlanReport;
import org.flinkcypher.error.CypherException;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.expression.PausableThread;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.page.ScratchSpace;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One plan that was installed while the job runs. It works in short turns, on a stack of its own, so that it can pause in the
 * midst of a step that lists billions of rows. Its state is in no checkpoint, and a restore installs it anew.
 */
final class LaterPlan implements Pacing {
    private static final Logger LOG = LoggerFactory.getLogger(LaterPlan.class);

    private static final long NANOS_BETWEEN_REPORTS = 500_000_000;
    private static final long NANOS_BETWEEN_CHECKS = 4_000_000;

    private final Worker worker;
    private final Host host;
    private final Installation installation;
    private final ScratchSpace state;
    private final PlanRunner plan;
    private final Imports feed;
    private final Coroutine coroutine = new Coroutine();
    private final HeapPressure heap = new HeapPressure();

    private boolean hasNews = true;
    private long graphSeenThrough = Snapshots.INITIAL;
    private long turnBegan;
    private long nanosSinceCheck;
    private int turnsUsedUp;
    private long reportedAt = System.nanoTime() - NANOS_BETWEEN_REPORTS;
    private long rowsReported = -1;
    private boolean hasReportedLoad;

    LaterPlan(Worker worker, Installation installation, KeptGraph graph) {
        this.worker = worker;
        this.installation = installation;
        host = worker.host();
        state = host.scratch();
        plan = new PlanRunner(worker, installation, state, this);
        feed = new Imports(plan, graph, installation.follows());
    }

    PlanRunner runner() {
        return plan;
    }

    boolean follows() {
        return installation.follows();
    }

    /** Whether it has its first answer, and now only follows the changes. */
    boolean isStanding() {
        return follows() && plan.isLoaded();
    }

    boolean isOver() {
        return plan.isDropped() || (!follows() && plan.isLoaded());
    }

    int turnsUsedUp() {
        return turnsUsedUp;
    }

    /** The earliest snapshot at which it still reads the graph. */
    long oldestRead() {
        return Math.max(plan.installedAt(), plan.finishedThrough());
    }

    void receive(Message message) {
        hasNews = true;
        plan.receive(message);
    }

    boolean wantsTurn(long graphThrough) {
        return !isOver() && (hasNews || graphThrough != graphSeenThrough);
    }

    /** Returns why the plan must end, if it must. */
    @Nullable
    QueryError takeTurn(long graphThrough) {
        hasNews = false;
        graphSeenThrough = graphThrough;
        turnBegan = System.nanoTime();
        try {
            coroutine.run(this::work);
        } catch (UncheckedIOException ofTheJob) {
            throw ofTheJob;
        } catch (RuntimeException | StackOverflowError ofThePlan) {
            host.checkCancelled();
            if (ofThePlan instanceof CypherException coded) {
                return coded.error();
            }
            LOG.error("A query has ended with an internal error", ofThePlan);
            return new QueryError(ErrorCode.INTERNAL_ERROR, "The query has ended with " + ofThePlan, null);
        }
        long now = System.nanoTime();
        if (follows()) {
            report(now);
        }
        nanosSinceCheck += now - turnBegan;
        return nanosSinceCheck < NANOS_BETWEEN_CHECKS || isOver() ? null : checkMemory();
    }

    private void work() {
        PausableThread.onOffer(plan::checkCancelled);
        try {
            while (!isOver() && pullAndRun()) {
                giveWay();
            }
        } catch (PlanRunner.DroppedException unwound) {
            // Its cursors are closed now.
        }
    }

    private boolean pullAndRun() {
        plan.checkCancelled();
        worker.takeMessages();
        hasNews = false;
        boolean pulled = plan.pull(feed, Snapshots.NEVER, true);
        boolean ran = plan.run(0, true);
        if (ran) {
            plan.indexes().forEach(index -> index.forgetThrough(plan.finishedThrough()));
        }
        return ran || pulled;
    }

    @Override
    public void await(int stage, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            worker.takeMessages();
            // Testing the condition may give up the turn, and what comes meanwhile would not wake the plan again.
            int turn = turnsUsedUp;
            if (!plan.run(stage + 1, true) && !condition.getAsBoolean() && turn == turnsUsedUp) {
                coroutine.pause();
            }
        }
    }

    @Override
    public void giveWay() {
        if (!plan.isDropped() && host.isTurnOver(System.nanoTime() - turnBegan)) {
            hasNews = true;
            turnsUsedUp++;
            plan.profile().pause();
            coroutine.pause();
            plan.profile().leave();
        }
    }

    /** Unwinds its steps, and frees their state. */
    void close() {
        plan.halt();
        try {
            while (coroutine.isUnderWay()) {
                coroutine.run(this::work);
            }
        } finally {
            state.close();
        }
    }

    private @Nullable QueryError checkMemory() {
        nanosSinceCheck = 0;
        if (!follows() && state.heldBytes() > installation.mostBytes() / plan.workers()) {
            long megabytes = installation.mostBytes() >> 20;
            return new QueryError(
                    ErrorCode.LIMIT_EXCEEDED, "The query needs more than its " + megabytes + " MB of memory", null);
        }
        return !plan.isLoaded() && heap.hasBecomeCritical()
                ? new QueryError(
                        ErrorCode.LIMIT_EXCEEDED, "The query was ended because the job's heap is nearly full", null)
                : null;
    }

    private void report(long now) {
        Profile profile = plan.profile();
        if (profile.rows() != rowsReported
                && (now - reportedAt >= NANOS_BETWEEN_REPORTS || plan.isLoaded() != hasReportedLoad)) {
            reportedAt = now;
            rowsReported = profile.rows();
            hasReportedLoad = plan.isLoaded();
            int steps = plan.dataflow().steps().size();
            host.report(
                    plan.id(),
                    new PlanReport.Figures(
                            IntStream.range(0, steps).mapToObj(profile::rows).toList(),
                            IntStream.range(0, steps).mapToObj(profile::nanos).toList(),
                            state.sizeInBytes()));
        }
    }
}
