package org.flinkcypher.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.PlanReport;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.flink.Share;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.MetadataCodec;
import org.flinkcypher.worker.Coroutine;
import org.flinkcypher.worker.Host;
import org.flinkcypher.worker.Installation;
import org.flinkcypher.worker.LoadProgress;
import org.flinkcypher.worker.Message;
import org.flinkcypher.worker.MessageCodec;
import org.flinkcypher.worker.Worker;

/**
 * Workers and results without Flink, taking every liberty that it may. Messages travel as bytes and keep their order only
 * within a channel, and workers run ahead of each other. By chance a job has almost no credit, or keeps its state as bytes
 * and takes checkpoints at any moment, after which other workers, in another number, go on from that state.
 */
public final class SimulatedJob {
    private static final int MOST_TURNS = 20_000_000;

    private final Dataflow dataflow;
    private final Dice dice;
    private final SimulatedStore store = new SimulatedStore();
    private final SimulatedResults results;
    private final PagedState paged;
    private int rowsInFlight;
    private final List<Subtask> subtasks = new ArrayList<>();
    private long closedThrough = Snapshots.INITIAL;
    private long checkpoints;
    private int plans;
    private long bytesSent;

    /** Makes a subtask's result stage, at the start and again at each restart. */
    public interface Results {
        ResultCollector start(int subtask, StateSpace state);
    }

    private SimulatedJob(
            Dataflow dataflow, int parallelism, Dice dice, Results stage, int pagedPercent, int tightPercent) {
        this.dataflow = dataflow;
        this.dice = dice;
        results = new SimulatedResults(parallelism, dice, stage);
        paged = dice.percent(pagedPercent) ? new PagedState(dice.pick(4L << 10, 1L << 20, PagedState.ON_HEAP)) : null;
        rowsInFlight = dice.percent(tightPercent) ? 1 : Integer.MAX_VALUE;
        letWaitForRounds(dataflow);
        start(parallelism, Snapshots.INITIAL, List.of());
    }

    /** One that only shuffles the order of things. */
    public static SimulatedJob plain(Dataflow dataflow, int parallelism, ResultCollector.Listener listener) {
        return new SimulatedJob(
                dataflow, parallelism, new Dice(0), (subtask, state) -> new ResultCollector(dataflow, listener), 0, 0);
    }

    public static SimulatedJob unruly(
            Dataflow dataflow, int parallelism, Dice dice, ResultCollector.Listener listener) {
        return unruly(
                dataflow, parallelism, dice, (Results) (subtask, state) -> new ResultCollector(dataflow, listener));
    }

    public static SimulatedJob unruly(Dataflow dataflow, int parallelism, Dice dice, Results results) {
        return new SimulatedJob(
                dataflow, parallelism, dice, results, Integer.getInteger("paged", 8), Integer.getInteger("tight", 1));
    }

    /** An unruly one that far more often has little credit, and state as bytes. Both make it slow. */
    public static SimulatedJob rough(Dataflow dataflow, int parallelism, Dice dice, ResultCollector.Listener listener) {
        return new SimulatedJob(
                dataflow, parallelism, dice, (subtask, state) -> new ResultCollector(dataflow, listener), 70, 50);
    }

    /** Takes changes to one of {@link Dataflow#tables()}. */
    public void change(long time, int table, Batch changes) {
        store.add(time, dice.below(840), table, changes);
    }

    /** Takes those that lead from one graph to another. */
    public void change(long time, TestGraph before, TestGraph after) {
        for (int table = 0; table < dataflow.tables().size(); table++) {
            change(time, table, after.changesSince(before, dataflow.tables().get(table)));
        }
    }

    /** The table has no more rows in the initial snapshot. */
    public void endTable(int table) {
        store.endTable(table);
        takeTurns(dice.below(20));
    }

    /** Lets the workers get to a snapshot, but does not wait for them. */
    public void startClosing(long time) {
        closedThrough = time;
        store.closeThrough(time);
        takeTurns(dice.below(10));
    }

    /** Runs every snapshot up to this one. It throws what the results throw. */
    public void closeThrough(long time) {
        startClosing(time);
        for (int left = paged == null ? 0 : dice.below(3); left > 0; left--) {
            takeTurns(dice.below(dice.pick(10, 100, 400)));
            checkpoint();
        }
        takeTurns(MOST_TURNS);
        assertThat(subtasks)
                .as("the workers, with nothing left to do")
                .allMatch(subtask -> subtask.worker.isCaughtUp() && !subtask.turns.isUnderWay());
        results.deliver();
    }

    /** Installs a plan at the last snapshot that was closed, and gives its number. */
    public int install(Dataflow plan, boolean follows, ResultCollector.Listener listener) {
        return install(plan, follows, Snapshots.NEVER, listener);
    }

    /** Keeps the last snapshot that was closed readable. */
    public void hold() {
        int number = ++plans;
        order((worker, snapshot) -> worker.hold(number));
    }

    /** @param held an earlier snapshot to install it at */
    public int install(Dataflow plan, boolean follows, long held, ResultCollector.Listener listener) {
        int number = ++plans;
        results.install(number, plan, listener);
        order((worker, snapshot) ->
                worker.install(new Installation(number, plan, follows, Math.min(snapshot, held), Long.MAX_VALUE)));
        return number;
    }

    public void drop(int plan) {
        results.drop(plan);
        order((worker, snapshot) -> worker.drop(plan));
    }

    /** As in a job, a worker hears an order only between two pieces of its work. */
    private void order(ObjLongConsumer<Worker> action) {
        while (subtasks.stream().anyMatch(subtask -> subtask.turns.isUnderWay())) {
            takeTurns(1);
        }
        subtasks.forEach(subtask ->
                subtask.worker.atSnapshot(closedThrough, snapshot -> action.accept(subtask.worker, snapshot)));
    }

    /** What all steps of the main plan have emitted. */
    public long rowsEmitted() {
        return subtasks.stream()
                .map(subtask -> subtask.worker.figures().profile())
                .mapToLong(profile -> IntStream.range(0, dataflow.steps().size())
                        .mapToLong(profile::rows)
                        .sum())
                .sum();
    }

    /** What one step has emitted in each worker. */
    public List<Long> rowsEmitted(int step) {
        return subtasks.stream()
                .map(subtask -> subtask.worker.figures().profile().rows(step))
                .toList();
    }

    /** Frees what installed plans hold. */
    public void close() {
        subtasks.forEach(subtask -> subtask.worker.close());
    }

    public long bytesSent() {
        return bytesSent;
    }

    /** What the workers keep, where that is in memory. */
    public long stateBytes() {
        return subtasks.stream()
                .mapToLong(subtask -> subtask.state.sizeInBytes())
                .sum();
    }

    /** Only with a bound on credit does each worker get a thread, on which it can wait. */
    private void letWaitForRounds(Dataflow plan) {
        if (plan.steps().stream().anyMatch(step -> step.spec().takesRounds())) {
            rowsInFlight = Math.min(rowsInFlight, Integer.MAX_VALUE - 1);
        }
    }

    private void start(int parallelism, long frontier, List<byte[]> allMetadata) {
        subtasks.clear();
        int count = paged == null ? parallelism : Math.min(parallelism, PagedState.SHARDS.count());
        List<StateSpace> states = paged == null
                ? Stream.generate(StateSpace::inMemory).limit(count).toList()
                : paged.open(count);
        for (StateSpace state : states) {
            LoadProgress progress = LoadProgress.of(allMetadata.stream()
                    .map(metadata -> MetadataCodec.decode(metadata, LoadProgress::read))
                    .toList());
            subtasks.add(new Subtask(subtasks.size(), count, frontier, state, progress));
        }
    }

    /** Each worker meets the barrier at a moment of its own. */
    private void checkpoint() {
        long id = ++checkpoints;
        List<Subtask> before = new ArrayList<>(subtasks);
        while (!before.isEmpty()) {
            List<Subtask> able = before.stream().filter(Subtask::mayHaveWork).toList();
            assertThat(able).as("workers that can go on towards a checkpoint").isNotEmpty();
            Subtask subtask = dice.of(able);
            subtask.isAtBarrier |= !subtask.turns.isUnderWay() && dice.percent(40);
            subtask.takeTurn(() -> {
                if (!subtask.isAtBarrier) {
                    subtask.worker.work();
                } else if (subtask.worker.comeToRest(id) == Worker.Rest.REACHED) {
                    subtask.isAtBarrier = false;
                    before.remove(subtask);
                } else {
                    subtask.isIdle = true;
                }
            });
        }
        assertThat(subtasks)
                .as("no message in flight")
                .allMatch(subtask -> subtask.channels.stream().allMatch(Queue::isEmpty));
        assertThat(subtasks.stream().map(subtask -> subtask.share.frontier()).distinct())
                .hasSize(1);
        subtasks.forEach(subtask -> {
            subtask.isIdle = false;
            subtask.state.flush();
        });
        if (plans == 0 && !dataflow.rebuildsOnRestore() && dice.percent(70)) {
            results.restart();
            start(
                    1 + dice.below(6),
                    subtasks.get(0).share.frontier(),
                    subtasks.stream()
                            .map(subtask -> MetadataCodec.encode(subtask.progress, LoadProgress::write))
                            .toList());
        }
    }

    private void takeTurns(int most) {
        for (int left = most; left > 0; left--) {
            List<Subtask> able = subtasks.stream().filter(Subtask::mayHaveWork).toList();
            if (able.isEmpty()) {
                break;
            }
            Subtask subtask = dice.of(able);
            subtask.takeTurn(() -> subtask.isIdle = !subtask.worker.work());
        }
        subtasks.forEach(subtask -> subtask.isIdle = false);
    }

    private final class Subtask implements Host {
        final Placement placement;
        final StateSpace state;
        final LoadProgress progress;
        final SimulatedStore.Share share;
        final Worker worker;
        final Coroutine turns = new Coroutine();

        /** By sender. */
        final List<Queue<byte[]>> channels;

        boolean isIdle;
        boolean isAtBarrier;

        Subtask(int index, int count, long frontier, StateSpace state, LoadProgress progress) {
            this.state = state;
            this.progress = progress;
            placement = new Placement(paged == null ? new Shards(8) : PagedState.SHARDS, index, count, results.count());
            channels =
                    Stream.<Queue<byte[]>>generate(ArrayDeque::new).limit(count).toList();
            share = store.new Share(index, count, frontier, () -> subtasks.get(index).worker);
            worker = paged == null
                    ? new Worker(dataflow, this, state, share)
                    : new Worker(dataflow, this, state, share, progress);
        }

        boolean mayHaveWork() {
            return !(isIdle || turns.isUnderWay()) || channels.stream().anyMatch(channel -> !channel.isEmpty());
        }

        void takeTurn(Runnable work) {
            isIdle = false;
            if (rowsInFlight == Integer.MAX_VALUE) {
                work.run();
            } else {
                turns.run(work);
            }
        }

        @Override
        public Placement placement() {
            return placement;
        }

        @Override
        public boolean isTurnOver(long nanos) {
            return dice.percent(10);
        }

        @Override
        public void report(int plan, PlanReport report) {
            assertThat(report).isInstanceOf(PlanReport.Figures.class);
        }

        @Override
        public int rowsInFlight() {
            return rowsInFlight;
        }

        @Override
        public void send(int peer, Message message) {
            byte[] bytes = MetadataCodec.encode(message, MessageCodec::write);
            bytesSent += bytes.length;
            subtasks.get(peer).channels.get(placement.worker()).add(bytes);
        }

        @Override
        public void send(ResultPacket packet) {
            results.send(packet);
        }

        @Override
        public Message poll() {
            byte[] bytes = dice.percent(15) ? null : dice.of(channels).poll();
            return bytes == null ? null : MetadataCodec.decode(bytes, MessageCodec::read);
        }

        @Override
        public Message await() {
            turns.pause();
            return poll();
        }
    }
}
