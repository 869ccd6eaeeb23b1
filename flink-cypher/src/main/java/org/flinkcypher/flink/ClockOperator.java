package org.flinkcypher.flink;

import java.io.DataInput;
import java.time.Duration;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.store.Clock;
import org.flinkcypher.store.Lag;
import org.flinkcypher.store.MetadataCodec;
import org.flinkcypher.store.StoreMessage;

/** Hosts the job's one {@link Clock}, and puts requests in order with its closes. */
@SuppressWarnings("NullAway.Init")
final class ClockOperator extends AbstractStreamOperator<StoreDelivery>
        implements OneInputStreamOperator<StoreMessage, StoreDelivery>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private static final long PULSE_NANOS = Duration.ofMillis(250).toNanos();

    private final JobSpec job;
    private final long until;
    private transient Clock clock;
    private transient MetadataState metadata;
    private transient MetadataState requestMetadata;
    private transient int requests;
    private transient long nextPulse;
    private transient int workers;
    private transient int results;

    ClockOperator(JobSpec job, long until) {
        this.job = job;
        this.until = until;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        clock = new Clock(job.store(), until, job.dataflow().readsClock() || job.requests() != null);
        requestMetadata = new MetadataState(context, "requests");
        requestMetadata.restored().forEach(bytes -> requests = MetadataCodec.decode(bytes, DataInput::readInt));
        metadata = new MetadataState(context, "clock");
        nextPulse = System.nanoTime();
        workers = Delivery.receivers(this, null);
        results = Delivery.receivers(this, Pulses.TAG);
        Failures.withoutRestart(() -> {
            metadata.restored().forEach(clock::restore);
            if (PlanMetadata.planHasChanged(context, job.fingerprint())) {
                clock.requestSnapshot();
            }
        });
    }

    @Override
    public void processElement(StreamRecord<StoreMessage> element) {
        if (element.getValue() instanceof StoreMessage.Request request) {
            broadcast(new StoreMessage.Request(++requests, clock.frontier(), request.query()));

            return;
        }
        clock.accept((StoreMessage.Mark) element.getValue()).ifPresent(this::broadcast);
        long now = System.nanoTime();
        if (now - nextPulse >= 0) {
            nextPulse = now + PULSE_NANOS;
            clock.pulse().ifPresent(this::broadcast);
        }
    }

    @Override
    public void endInput() {
        broadcast(clock.end(System.currentTimeMillis()));
        broadcast(new StoreMessage.End());
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        metadata.write(clock.checkpoint());
        requestMetadata.write(MetadataCodec.encode(requests, (count, out) -> out.writeInt(count)));
    }

    private void broadcast(Lag.Pulse pulse) {
        for (int subtask = 0; subtask < results; subtask++) {
            output.collect(Pulses.TAG, new StreamRecord<>(Pulses.packet(pulse, subtask, results)));
        }
    }

    private void broadcast(StoreMessage message) {
        for (int subtask = 0; subtask < workers; subtask++) {
            output.collect(new StreamRecord<>(new StoreDelivery(subtask, workers, message)));
        }
    }
}
