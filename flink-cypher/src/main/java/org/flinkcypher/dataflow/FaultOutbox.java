package org.flinkcypher.dataflow;

import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Netting;

/**
 * Gathers a snapshot's {@link Fault}s in one subtask, and passes them on from stage to stage. The last stage tells every
 * subtask of the result how many each step has, so that all hold back the same queries. Only the owner of
 * {@link StandingErrors#KEY} gets the faults themselves.
 */
final class FaultOutbox {
    private static final Exchange TO_OWNER = new Exchange(Exchange.Kind.BY_EQUIVALENCE, List.of());

    private final Dispatcher dispatcher;
    private final int nextStage;
    private final boolean isLast;
    private final BatchBuilder added = new BatchBuilder(Fault.WIDTH);
    private final Netting faults = new Netting(Fault.WIDTH);

    FaultOutbox(Dataflow dataflow, int stage, Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
        nextStage = stage + 1;
        isLast = nextStage == dataflow.stageCount();
    }

    void add(Fault fault, long weight) {
        added.addValues(fault.values(), weight);
        if (added.isFull()) {
            faults.add(added.build());
        }
    }

    /** Takes the faults of an earlier stage. */
    void add(Batch rows) {
        faults.add(rows);
    }

    void passOn(long time) {
        if (!added.isEmpty()) {
            faults.add(added.build());
        }
        if (faults.size() > 0) {
            faults.drain(rows -> send(time, rows));
        }
    }

    private void send(long time, Batch rows) {
        dispatcher.send(
                new Dispatcher.Route(nextStage, Packet.Part.FAULTS, 0, isLast ? TO_OWNER : Exchange.LOCAL), time, rows);
        if (isLast) {
            Dispatcher.Route toAll = new Dispatcher.Route(nextStage, Packet.Part.FAULT_COUNTS, 0, Exchange.BROADCAST);
            Netting steps = new Netting(1);
            steps.add(rows.select(new int[] {0}));
            steps.drain(counts -> dispatcher.send(toAll, time, counts));
        }
    }
}
