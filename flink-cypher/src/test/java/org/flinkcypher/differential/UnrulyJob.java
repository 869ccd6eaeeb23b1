package org.flinkcypher.differential;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.StageRunner;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.testing.Dice;

/**
 * Takes every liberty that Flink may. Packets travel as bytes and keep their order only within a channel, subtasks run
 * ahead of each other, and between snapshots the operators may be made anew from their state.
 */
final class UnrulyJob implements Job {
    private static final Shards SHARDS = new Shards(8);

    private final Dataflow dataflow;
    private final Dice dice;
    private final Results results;
    private final List<StateSpace> states;
    private final Map<List<Integer>, Queue<byte[]>> channels = new LinkedHashMap<>();
    private final List<Subtask> subtasks = new ArrayList<>();

    /** Makes a subtask's result stage, at the start and again at each restart. */
    interface Results {
        ResultCollector start(int subtask, StateSpace state);
    }

    private record Subtask(List<StageRunner> stages, ResultCollector result) {}

    UnrulyJob(Dataflow dataflow, int parallelism, Dice dice, ResultCollector.Listener listener) {
        this(dataflow, parallelism, dice, (subtask, state) -> new ResultCollector(dataflow, parallelism, listener));
    }

    UnrulyJob(Dataflow dataflow, int parallelism, Dice dice, Results results) {
        this.dataflow = dataflow;
        this.dice = dice;
        this.results = results;
        states = Stream.generate(StateSpace::inMemory).limit(parallelism).toList();
        start(false);
    }

    private void start(boolean loaded) {
        subtasks.clear();
        for (StateSpace state : states) {
            List<StageRunner> stages = IntStream.range(0, dataflow.stageCount())
                    .mapToObj(stage -> new StageRunner(
                            dataflow, stage, subtasks.size(), states.size(), SHARDS, state, loaded, this::send))
                    .toList();
            subtasks.add(new Subtask(stages, results.start(subtasks.size(), state)));
        }
    }

    @Override
    public void change(long time, int table, Batch changes) {
        dice.of(subtasks).stages.get(0).scan(time, table, changes);
    }

    @Override
    public void endTable(int table) {
        for (Subtask subtask : subtasks) {
            if (dice.percent(70)) {
                subtask.stages.get(0).endTable(table);
            }
        }
    }

    @Override
    public void closeThrough(long time) {
        for (Subtask subtask : subtasks) {
            subtask.stages.get(0).closeThrough(time);
            deliver(dice.below(20));
        }
        deliver(Integer.MAX_VALUE);
        if (dice.percent(25) && !dataflow.rebuildsOnRestore()) {
            start(true);
        }
    }

    private void send(Packet packet) {
        ByteArrayDataOutput bytes = ByteStreams.newDataOutput();
        try {
            packet.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<Integer> channel = List.of(packet.fromStage(), packet.fromSubtask(), packet.stage(), packet.subtask());
        channels.computeIfAbsent(channel, unused -> new ArrayDeque<>()).add(bytes.toByteArray());
    }

    private void deliver(int most) {
        for (int left = most; left > 0 && !channels.isEmpty(); left--) {
            List<Integer> channel = dice.of(List.copyOf(channels.keySet()));
            byte[] bytes = channels.get(channel).remove();
            if (channels.get(channel).isEmpty()) {
                channels.remove(channel);
            }
            try {
                receive(Packet.read(ByteStreams.newDataInput(bytes)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void receive(Packet packet) {
        Subtask subtask = subtasks.get(packet.subtask());
        if (packet.stage() < dataflow.stageCount()) {
            subtask.stages.get(packet.stage()).receive(packet);
        } else {
            subtask.result.receive(packet);
        }
    }
}
