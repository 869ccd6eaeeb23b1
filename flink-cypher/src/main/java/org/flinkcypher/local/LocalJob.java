package org.flinkcypher.local;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.Supervisor;
import org.flinkcypher.state.column.Batch;

/** Runs all subtasks of a dataflow on the caller's thread. The listener hears each closed snapshot once. */
public final class LocalJob {
    private final List<Subtask> subtasks = new ArrayList<>();
    private final Queue<Packet> inFlight = new ArrayDeque<>();
    private final TreeMap<Long, List<Runnable>> reports = new TreeMap<>();
    private final ResultCollector.Listener listener;
    private int turn;

    public LocalJob(Dataflow dataflow, int parallelism, ResultCollector.Listener listener) {
        this.listener = listener;
        ResultCollector.Listener inTimeOrder = new ResultCollector.Listener() {
            @Override
            public void rows(int query, long time, Batch changes) {
                reports.computeIfAbsent(time, unused -> new ArrayList<>())
                        .add(() -> listener.rows(query, time, changes));
            }

            @Override
            public void closedThrough(long time) {}
        };
        for (int index = 0; index < parallelism; index++) {
            subtasks.add(new Subtask(dataflow, index, parallelism, inFlight::add, inTimeOrder, Supervisor.NONE));
        }
    }

    /** Takes changes to one of {@link Dataflow#tables()}, and deals them out. Times must not go back. */
    public void change(long time, int table, Batch changes) {
        int parallelism = subtasks.size();
        for (int part = 0; part < parallelism; part++) {
            int share = part;
            int[] rows = IntStream.range(0, changes.size())
                    .filter(row -> row % parallelism == share)
                    .toArray();
            subtasks.get((turn + part) % parallelism).firstStage().scan(time, table, changes.gather(rows, rows.length));
        }
        turn = (turn + 1) % parallelism;
    }

    /**
     * Runs every snapshot up to this one.
     *
     * @throws org.flinkcypher.error.EvaluationException if the query fails in one of them
     */
    public void closeThrough(long time) {
        subtasks.forEach(subtask -> subtask.firstStage().closeThrough(time));
        for (Packet packet = inFlight.poll(); packet != null; packet = inFlight.poll()) {
            subtasks.get(packet.subtask()).receive(packet);
        }
        reports.values().forEach(snapshot -> snapshot.forEach(Runnable::run));
        reports.clear();
        listener.closedThrough(time);
    }
}
