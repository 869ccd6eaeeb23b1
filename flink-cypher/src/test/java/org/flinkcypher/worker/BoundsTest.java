package org.flinkcypher.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.LongStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.testing.PagedState;
import org.flinkcypher.testing.TestGraph;
import org.flinkcypher.value.ValueCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a worker takes on at once, and what it gives back. */
class BoundsTest {
    private static final PlanOptions CONTINUOUS = new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1, true);

    private final List<Subtask> subtasks = new ArrayList<>();
    private final TestGraph graph = TestGraph.open();

    @TempDir
    Path folder;

    @Test
    void aWorkerFollowsAnIdlePeerThroughABacklogInPieces() {
        long last = 2_000;
        graph.addNode(List.of(), Map.of("v", 1L));
        Dataflow dataflow = Planner.plan(
                List.of(new NamedQuery("query", "MATCH (a) WITH a.v AS v, count(*) AS n RETURN n, count(*)")),
                graph.schema(),
                CONTINUOUS);
        Batch change = contents(dataflow, 0);
        Subtask idle = new Subtask(dataflow, 2, StateSpace.inMemory());
        Subtask busy = new Subtask(dataflow, 2, StateSpace.inMemory());
        subtasks.forEach(subtask -> subtask.worker.closeThrough(Snapshots.INITIAL));
        workOff();
        idle.worker.closeThrough(last);
        idle.worker.work();
        long[] fed = {0};
        busy.feed = limit -> {
            if (fed[0] >= Math.min(limit, last)) {
                return false;
            }
            busy.worker.scan(++fed[0], 0, change);
            busy.worker.closeThrough(fed[0]);
            return true;
        };

        busy.worker.work();
        assertThat(fed[0]).as("snapshots in one piece of work").isBetween(1L, 20L);
        busy.workOff();
        assertThat(fed[0]).as("snapshots that wait for the peer").isLessThan(100);
        workOff();
        assertThat(fed[0]).isEqualTo(last);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MATCH (a) RETURN a.v, count(*)",
                "MATCH (a) RETURN a.v ORDER BY a.v LIMIT 900",
                "MATCH (a), (b) WHERE a.v = b.v + 1 RETURN count(DISTINCT a.v)"
            })
    void aPlanThatIsDroppedHalfWayGivesItsMemoryBack(String query) {
        LongStream.range(0, 2_000).forEach(id -> graph.addNode(List.of(), Map.of("v", id)));
        Dataflow kept = Planner.planKeepingGraph(List.of(), graph.schema(), CONTINUOUS);
        Dataflow asked = Planner.planOverKeptGraph(new NamedQuery("query", query), graph.schema(), CONTINUOUS);
        PagedState paged = new PagedState(64 << 20);
        StateSpace state = paged.open(1).get(0);
        CacheBudget budget = new CacheBudget(1 << 20);
        Subtask subtask = new Subtask(kept, 1, state);
        subtask.budget = budget;
        Worker worker = subtask.worker;
        for (int table = 0; table < kept.tables().size(); table++) {
            worker.scan(Snapshots.INITIAL, table, contents(kept, table));
        }
        worker.closeThrough(Snapshots.INITIAL);
        workOff();

        int lifetimes = 20;
        List<Long> heapBytes = new ArrayList<>();
        for (int plan = 1; plan <= 2 * lifetimes; plan++) {
            worker.install(new Installation(plan, asked, true, Snapshots.INITIAL, Long.MAX_VALUE));
            for (int left = plan % lifetimes; left > 0; left--) {
                worker.work();
            }
            worker.drop(plan);
            workOff();
            state.flush();
            heapBytes.add(paged.heapBytes() + budget.used());
        }
        assertThat(heapBytes.subList(lifetimes, 2 * lifetimes)).containsOnly(heapBytes.get(lifetimes - 1));
    }

    private Batch contents(Dataflow dataflow, int table) {
        return graph.changesSince(TestGraph.open(), dataflow.tables().get(table));
    }

    private void workOff() {
        do {
            subtasks.forEach(Subtask::workOff);
        } while (subtasks.stream().anyMatch(subtask -> !subtask.inbox.isEmpty()));
    }

    private final class Subtask implements Host {
        final Queue<Message> inbox = new ArrayDeque<>();
        final Placement placement;
        final Worker worker;
        Feed feed = Feed.NONE;
        CacheBudget budget = CacheBudget.shared();

        Subtask(Dataflow dataflow, int workers, StateSpace state) {
            placement = new Placement(PagedState.SHARDS, subtasks.size(), workers, 1);
            subtasks.add(this);
            worker = new Worker(dataflow, this, state, limit -> feed.step(limit));
        }

        void workOff() {
            boolean worked = true;
            while (worked) {
                worked = worker.work();
            }
        }

        @Override
        public Placement placement() {
            return placement;
        }

        @Override
        public void send(int peer, Message message) {
            subtasks.get(peer).inbox.add(message);
        }

        @Override
        public void send(ResultPacket packet) {}

        @Override
        public boolean isTurnOver(long nanos) {
            return true;
        }

        @Override
        public ScratchSpace scratch() {
            return new ScratchSpace(folder, ValueCodec.INSTANCE, budget);
        }

        @Override
        public Message poll() {
            return inbox.poll();
        }

        @Override
        public Message await() {
            throw new AssertionError("These few rows need no credit");
        }
    }
}
