package org.flinkcypher.flink;

import java.time.Duration;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.store.Clock;
import org.flinkcypher.store.Lag;
import org.flinkcypher.store.StoreMessage;

/** Hosts the job's one {@link Clock}. */
@SuppressWarnings("NullAway.Init")
final class ClockOperator extends AbstractStreamOperator<StoreDelivery>
        implements OneInputStreamOperator<StoreMessage.Mark, StoreDelivery>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private static final long PULSE_NANOS = Duration.ofMillis(250).toNanos();

    private final JobSpec job;
    private final long until;
    private transient Clock clock;
    private transient MemoState memo;
    private transient long nextPulse;

    ClockOperator(JobSpec job, long until) {
        this.job = job;
        this.until = until;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        clock = new Clock(job.store(), until, job.dataflow().readsClock());
        memo = new MemoState(context, "clock");
        nextPulse = System.nanoTime();
        Failures.withoutRestart(() -> {
            memo.restored().forEach(clock::restore);
            if (PlanMemo.planHasChanged(context, job.fingerprint())) {
                clock.requestSnapshot();
            }
        });
    }

    @Override
    public void processElement(StreamRecord<StoreMessage.Mark> element) {
        clock.accept(element.getValue()).ifPresent(this::broadcast);
        long now = System.nanoTime();
        if (now - nextPulse >= 0) {
            nextPulse = now + PULSE_NANOS;
            clock.pulse().ifPresent(this::broadcast);
        }
    }

    @Override
    public void endInput() {
        broadcast(clock.end(System.currentTimeMillis()));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        memo.write(clock.checkpoint());
    }

    private void broadcast(Lag.Pulse pulse) {
        for (int subtask = 0; subtask < job.placement().parallelism(); subtask++) {
            output.collect(
                    Pulses.TAG,
                    new StreamRecord<>(Pulses.packet(pulse, job.dataflow().stageCount(), subtask)));
        }
    }

    private void broadcast(StoreMessage.Close close) {
        for (int subtask = 0; subtask < job.placement().parallelism(); subtask++) {
            output.collect(new StreamRecord<>(new StoreDelivery(subtask, close)));
        }
    }
}
