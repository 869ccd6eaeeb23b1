package org.flinkcypher.testing;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.MetadataCodec;
import org.flinkcypher.worker.Worker;

/** The result's subtasks in a {@link SimulatedJob}. Packets reach them as bytes, late, and in order only within a channel. */
final class SimulatedResults {
    private final Dice dice;
    private final SimulatedJob.Results stage;
    private final List<StateSpace> states;
    private final Map<Integer, List<ResultCollector>> byPlan = new HashMap<>();
    private final Map<List<Integer>, Queue<ResultPacket>> channels = new LinkedHashMap<>();
    private final Set<Integer> workersLoaded = new HashSet<>();
    private int workers = -1;

    SimulatedResults(int count, Dice dice, SimulatedJob.Results stage) {
        this.dice = dice;
        this.stage = stage;
        states = Stream.generate(StateSpace::inMemory).limit(count).toList();
        start();
    }

    int count() {
        return states.size();
    }

    void install(int plan, Dataflow dataflow, ResultCollector.Listener listener) {
        byPlan.put(
                plan,
                states.stream()
                        .map(state -> new ResultCollector(dataflow, listener))
                        .toList());
    }

    void drop(int plan) {
        byPlan.remove(plan);
    }

    void send(ResultPacket packet) {
        if (packet.plan() == Worker.MAIN_PLAN && packet.closedThrough() != null) {
            workers = packet.senders();
            workersLoaded.add(packet.sender());
        }
        channels.computeIfAbsent(List.of(packet.sender(), packet.subtask()), unused -> new ArrayDeque<>())
                .add(MetadataCodec.decode(MetadataCodec.encode(packet, ResultPacket::write), ResultPacket::read));
    }

    void deliver() {
        while (!channels.isEmpty()) {
            List<Integer> channel = dice.of(List.copyOf(channels.keySet()));
            ResultPacket packet = channels.get(channel).remove();
            if (channels.get(channel).isEmpty()) {
                channels.remove(channel);
            }
            if (byPlan.containsKey(packet.plan())) {
                byPlan.get(packet.plan()).get(packet.subtask()).receive(packet);
            }
        }
    }

    /** Readies them for other workers. Inside the initial snapshot they keep its rows, and forget who had finished it. */
    void restart() {
        boolean isLoaded = workersLoaded.size() == workers;
        if (!isLoaded) {
            channels.replaceAll((channel, packets) -> packets.stream()
                    .map(old -> new ResultPacket(
                            old.subtask(), old.receivers(), old.sender(), old.senders(), old.plan(), old.parts(), null))
                    .collect(Collectors.toCollection(ArrayDeque::new)));
        }
        deliver();
        workersLoaded.clear();
        if (isLoaded) {
            start();
        }
    }

    private void start() {
        byPlan.put(
                Worker.MAIN_PLAN,
                IntStream.range(0, count())
                        .mapToObj(subtask -> stage.start(subtask, states.get(subtask)))
                        .toList());
    }
}
