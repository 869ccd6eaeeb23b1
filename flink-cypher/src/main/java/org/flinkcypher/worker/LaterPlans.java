package org.flinkcypher.worker;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.ExportSpec;
import org.flinkcypher.operator.GraphIndex;
import org.flinkcypher.state.index.VersionedCsr;
import org.jspecify.annotations.Nullable;

/** The plans that are installed in one worker while the job runs. They read the indexes that the main plan exports. */
final class LaterPlans {
    /** The store waits while plans that are behind keep more changes than this alive. */
    private static final long MOST_ROWS_KEPT = Runtime.getRuntime().maxMemory() / 2048;

    private final Worker worker;
    private final PlanRunner main;
    private final Map<GraphIndex, Integer> exports = new HashMap<>();

    /** By number, which is the order of their installing. */
    private final NavigableMap<Integer, Installed> plans = new TreeMap<>();

    /** What peers have said of plans that this worker has yet to install. */
    private final ListMultimap<Integer, Message> early = ArrayListMultimap.create();

    private final Set<Integer> droppedByPeer = new HashSet<>();
    private int lastInstalled = Worker.MAIN_PLAN;

    private record Installed(PlanRunner plan, Imports feed, boolean follows) {}

    LaterPlans(Worker worker, PlanRunner main) {
        this.worker = worker;
        this.main = main;
        List<Step> steps = main.dataflow().steps();
        for (Step step : steps) {
            if (step.spec() instanceof ExportSpec export) {
                exports.put(export.index(), step.inputs().get(0).step());
            }
        }
    }

    VersionedCsr exported(GraphIndex index) {
        return Objects.requireNonNull(main.indexOf(Objects.requireNonNull(exports.get(index))));
    }

    void install(int id, Dataflow dataflow, boolean follows) {
        PlanRunner plan = new PlanRunner(worker, id, dataflow, main.fedThrough(), new LoadProgress(), false);
        plans.put(id, new Installed(plan, new Imports(plan, main::finishedThrough, follows), follows));
        lastInstalled = id;
        early.removeAll(id).forEach(message -> receive(id, message));
    }

    /** Its steps may be waiting further up the stack, so its state goes only in {@link #sweep}. */
    void drop(int id) {
        Installed installed = plans.get(id);
        droppedByPeer.remove(id);
        if (installed != null && !installed.plan().isDropped()) {
            installed.plan().drop();
            worker.tellPeers(new Message.Dropped(main.placement().worker(), id));
        }
    }

    void receive(int id, Message message) {
        Installed installed = plans.get(id);
        if (installed == null && id > lastInstalled) {
            early.put(id, message);
        } else if (installed != null && message instanceof Message.Dropped) {
            if (!installed.plan().isDropped()) {
                droppedByPeer.add(id);
            }
            installed.plan().drop();
        } else if (installed != null) {
            installed.plan().receive(message);
        }
    }

    /** Runs the plans that were installed before one that is held, and that one's later stages; or else all. */
    boolean run(@Nullable PlanRunner held, int heldStage, boolean startsMore) {
        boolean worked = false;
        for (Installed installed : List.copyOf(plans.values())) {
            PlanRunner plan = installed.plan();
            if (plan == held) {
                return (!plan.isDropped() && plan.run(heldStage + 1, startsMore)) || worked;
            } else if (!plan.isDropped()) {
                worked |= run(installed, startsMore);
            }
        }
        return worked;
    }

    private static boolean run(Installed installed, boolean startsMore) {
        try {
            // One that follows catches up even at a barrier, so that a restore loses none of its snapshots.
            boolean pulled = installed
                    .plan()
                    .pull(
                            installed.feed(),
                            Snapshots.NEVER,
                            startsMore || installed.plan().isLoaded());
            return installed.plan().run(0, startsMore) || pulled;
        } catch (PlanRunner.DroppedException dropped) {
            return true;
        }
    }

    /** Deletes the plans that are dropped, or have run once. None may be running. */
    void sweep() {
        plans.values().removeIf(installed -> {
            PlanRunner plan = installed.plan();
            boolean isOver = plan.isDropped() || (!installed.follows() && plan.isLoaded());
            if (isOver) {
                plan.indexes().forEach(index -> {
                    index.forgetThrough(Snapshots.NEVER);
                    index.clear();
                });
                worker.state().drop(name -> name.startsWith(PlanRunner.statePrefix(plan.id())));
            } else {
                plan.indexes().forEach(index -> index.forgetThrough(plan.finishedThrough()));
            }
            return isOver;
        });
    }

    /** The earliest snapshot at which one of them still reads the graph. */
    long oldestRead() {
        long oldest = Snapshots.NEVER;
        for (Installed installed : plans.values()) {
            oldest = Math.min(
                    oldest,
                    Math.max(installed.plan().installedAt(), installed.plan().finishedThrough()));
        }
        return oldest;
    }

    boolean areFarBehind() {
        return oldestRead() < main.finishedThrough()
                && main.indexes().stream()
                                .mapToLong(VersionedCsr::rowsInVersions)
                                .sum()
                        > MOST_ROWS_KEPT;
    }

    boolean isEmpty() {
        return plans.isEmpty();
    }

    /** One that a peer has dropped counts until this worker has too. */
    boolean isInstalled(int id) {
        return plans.containsKey(id) || droppedByPeer.contains(id);
    }
}
