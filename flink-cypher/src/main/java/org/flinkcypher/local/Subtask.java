package org.flinkcypher.local;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Outbox;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.StageRunner;
import org.flinkcypher.dataflow.Supervisor;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;

/** One subtask of every stage, and of the result. One thread drives it. */
final class Subtask {
    static final Shards SHARDS = new Shards(128);

    private final List<StageRunner> stages = new ArrayList<>();
    private final ResultCollector result;

    Subtask(
            Dataflow dataflow,
            int index,
            int parallelism,
            Outbox outbox,
            ResultCollector.Listener listener,
            Supervisor supervisor) {
        StateSpace state = StateSpace.inMemory();
        for (int stage = 0; stage < dataflow.stageCount(); stage++) {
            stages.add(new StageRunner(dataflow, stage, index, parallelism, SHARDS, state, false, outbox, supervisor));
        }
        result = new ResultCollector(dataflow, parallelism, listener);
    }

    StageRunner firstStage() {
        return stages.get(0);
    }

    void receive(Packet packet) {
        if (packet.stage() < stages.size()) {
            stages.get(packet.stage()).receive(packet);
        } else {
            result.receive(packet);
        }
    }
}
