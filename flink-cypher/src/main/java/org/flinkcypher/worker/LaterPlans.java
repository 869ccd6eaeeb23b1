package org.flinkcypher.worker;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.flinkcypher.dataflow.PlanReport;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Snapshots;

/** The plans that are installed in one worker while the job runs, and whose turn it is among them. */
final class LaterPlans {
    /** At a barrier a standing plan catches up, so that a restore skips none of its snapshots. It gets about a second. */
    private static final int MOST_TURNS_AT_A_BARRIER = 250;

    /** Between two calls the worker reads its input, where new queries come. */
    private static final int CALLS_IN_A_TURN = 16;

    private final Worker worker;
    private final KeptGraph graph;

    /** By number, which is the order of their installing. */
    private final NavigableMap<Integer, LaterPlan> plans = new TreeMap<>();

    /** By number, the snapshots that stay readable for plans that may yet come. */
    private final Map<Integer, Long> holds = new HashMap<>();

    /** What peers have said of plans that this worker has yet to install. */
    private final ListMultimap<Integer, Message> early = ArrayListMultimap.create();

    private final Set<Integer> endedEarly = new HashSet<>();
    private int lastInstalled = Worker.MAIN_PLAN;
    private int turnsAtBarrier;
    private int lastInRound = Worker.MAIN_PLAN;

    LaterPlans(Worker worker, KeptGraph graph) {
        this.worker = worker;
        this.graph = graph;
    }

    void install(Installation installation) {
        LaterPlan plan = new LaterPlan(worker, installation, graph);
        plans.put(installation.number(), plan);
        lastInstalled = installation.number();
        early.removeAll(lastInstalled).forEach(message -> receive(lastInstalled, message));
        if (!graph.canShow(installation.snapshot())) {
            abort(plan, snapshotIsGone());
        }
    }

    void hold(int number, long snapshot) {
        holds.put(number, snapshot);
    }

    /** Its steps may be waiting on their stack, so its state goes only in {@link #sweep}. */
    void drop(int number) {
        holds.remove(number);
        endedEarly.remove(number);
        LaterPlan plan = plans.get(number);
        if (plan != null && !plan.runner().isDropped()) {
            plan.runner().drop();
            worker.tellPeers(new Message.Dropped(worker.host().placement().worker(), number));
        }
    }

    void receive(int number, Message message) {
        LaterPlan plan = plans.get(number);
        if (plan == null && number > lastInstalled) {
            early.put(number, message);
        } else if (plan != null && message instanceof Message.Dropped) {
            if (!plan.runner().isDropped()) {
                endedEarly.add(number);
            }
            plan.runner().drop();
        } else if (plan != null) {
            plan.receive(message);
        }
    }

    /**
     * Goes on with a round of turns. Plans that have never used a turn up come first at every call, so a quick query passes all
     * others. The standing plans follow, a few at a call. At the round's end the rest go, those first that have worked least, until one
     * uses its turn up: however many heavy ones there are, they take one turn together.
     */
    boolean run(boolean isAtBarrier) {
        turnsAtBarrier = isAtBarrier ? turnsAtBarrier : 0;
        boolean worked = !isAtBarrier && runStarting(0);
        long began = System.nanoTime();
        boolean isWholeRound = lastInRound == Worker.MAIN_PLAN;
        for (LaterPlan plan : plans.tailMap(lastInRound, false).values()) {
            if (plan.isStanding() && turnsAtBarrier < MOST_TURNS_AT_A_BARRIER) {
                int usedUp = plan.turnsUsedUp();
                boolean ran = takeTurn(plan);
                worked |= ran;
                turnsAtBarrier += isAtBarrier ? plan.turnsUsedUp() - usedUp : 0;
                if (ran && worker.host().isTurnOver(CALLS_IN_A_TURN * (System.nanoTime() - began))) {
                    lastInRound = plan.runner().id();
                    return true;
                }
            }
        }
        lastInRound = Worker.MAIN_PLAN;
        return (!isAtBarrier && runStarting(Integer.MAX_VALUE)) || worked || !isWholeRound;
    }

    private boolean runStarting(int mostTurnsUsedUp) {
        List<LaterPlan> starting = plans.values().stream()
                .filter(plan -> !plan.isStanding() && plan.turnsUsedUp() <= mostTurnsUsedUp)
                .sorted(Comparator.comparingInt(LaterPlan::turnsUsedUp))
                .toList();
        boolean worked = false;
        for (LaterPlan plan : starting) {
            int usedUp = plan.turnsUsedUp();
            worked |= takeTurn(plan);
            if (plan.turnsUsedUp() > usedUp) {
                break;
            }
        }
        return worked;
    }

    private boolean takeTurn(LaterPlan plan) {
        if (!plan.wantsTurn(graph.wholeThrough())) {
            return false;
        }
        QueryError error = plan.takeTurn(graph.wholeThrough());
        if (error != null) {
            abort(plan, error);
        }
        return true;
    }

    private void abort(LaterPlan plan, QueryError error) {
        drop(plan.runner().id());
        endedEarly.add(plan.runner().id());
        worker.host().report(plan.runner().id(), new PlanReport.Aborted(error));
    }

    /** Deletes the plans that are over. What only reads a past snapshot is ended before it can hold the store up. */
    void sweep() {
        if (oldestRead() < graph.wholeThrough() && graph.keepsTooMuch() && oldestRead() < oldestFollowed()) {
            long oldest = oldestRead();
            holds.values().removeIf(snapshot -> snapshot == oldest);
            plans.values().stream()
                    .filter(plan -> !plan.isOver() && plan.oldestRead() == oldest)
                    .forEach(plan -> abort(plan, snapshotIsGone()));
        }
        plans.values().removeIf(plan -> {
            boolean isOver = plan.isOver();
            if (isOver) {
                plan.close();
            }
            return isOver;
        });
    }

    private static QueryError snapshotIsGone() {
        return new QueryError(
                ErrorCode.LIMIT_EXCEEDED,
                "The graph has changed too much since the query's snapshot to keep that any longer",
                null);
    }

    /** The earliest snapshot that is still needed. */
    long oldestRead() {
        long oldest = holds.isEmpty() ? Snapshots.NEVER : Collections.min(holds.values());
        for (LaterPlan plan : plans.values()) {
            oldest = Math.min(oldest, plan.oldestRead());
        }
        return oldest;
    }

    private long oldestFollowed() {
        long oldest = Snapshots.NEVER;
        for (LaterPlan plan : plans.values()) {
            oldest = plan.follows() ? Math.min(oldest, plan.oldestRead()) : oldest;
        }
        return oldest;
    }

    /** Whether the store must wait for some that follow it. */
    boolean areFarBehind() {
        return oldestFollowed() < graph.wholeThrough() && graph.keepsTooMuch();
    }

    boolean isEmpty() {
        return plans.isEmpty() && holds.isEmpty();
    }

    /** One that a peer has dropped, or that was aborted, counts until this worker is told to drop it. */
    boolean isInstalled(int number) {
        return plans.containsKey(number) || holds.containsKey(number) || endedEarly.contains(number);
    }

    /** Whether a plan that runs once has sent its whole share of the answer. It stays installed until it hears the same of its peers. */
    boolean hasAnswered(int number) {
        LaterPlan plan = plans.get(number);
        return plan != null
                && !plan.follows()
                && !plan.runner().isDropped()
                && plan.runner().results().hasSentFirstSnapshot();
    }

    void close() {
        plans.values().forEach(LaterPlan::close);
        plans.clear();
    }
}
