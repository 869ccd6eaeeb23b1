package org.flinkcypher.flink;

import java.util.ArrayList;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.graph.change.Omission;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.store.Router;
import org.flinkcypher.store.StoreMessage;
import org.flinkcypher.store.StoreSpec;

/** Hosts a {@link Router}, chained to its source. Flink's watermarks end here: progress travels as marks. */
@SuppressWarnings("NullAway.Init")
final class RouterOperator extends AbstractStreamOperator<StoreDelivery>
        implements OneInputStreamOperator<SourceMessage, StoreDelivery>, BoundedOneInput, Router.Output {
    static final OutputTag<StoreMessage> MARKS = new OutputTag<>("marks", InternalTypes.STORE_MESSAGE);

    private static final long serialVersionUID = 1L;

    private final StoreSpec spec;
    private final int source;
    private final Shards shards;
    private transient int stores;
    private transient Router router;
    private transient Accumulator<String, ArrayList<String>> omissions;

    RouterOperator(StoreSpec spec, int source, Shards shards) {
        this.spec = spec;
        this.source = source;
        this.shards = shards;
    }

    @Override
    public void open() {
        // Accumulators belong to a task, in which each graph that reads this source has a router.
        if (getRuntimeContext().getAccumulator(Omission.ACCUMULATOR) == null) {
            getRuntimeContext().addAccumulator(Omission.ACCUMULATOR, new ListAccumulator<String>());
        }
        omissions = getRuntimeContext().getAccumulator(Omission.ACCUMULATOR);
        TaskInfo task = getRuntimeContext().getTaskInfo();
        StoreMessage.Reader reader =
                new StoreMessage.Reader(source, task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
        stores = Delivery.receivers(this, null);
        router = new Router(spec, reader, shards, stores, System::currentTimeMillis, this);
    }

    @Override
    public void processElement(StreamRecord<SourceMessage> element) {
        router.accept(element.getValue());
    }

    @Override
    public void processWatermark(Watermark mark) {}

    @Override
    public void processWatermarkStatus(WatermarkStatus status) {}

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        router.beforeCheckpoint();
    }

    @Override
    public void endInput() {
        router.end();
    }

    @Override
    public void toStore(int subtask, StoreMessage message) {
        output.collect(new StreamRecord<>(new StoreDelivery(subtask, stores, message)));
    }

    @Override
    public void warn(Omission omission) {
        omissions.add(omission.warning());
    }

    @Override
    public void toClock(StoreMessage.Mark mark) {
        output.collect(MARKS, new StreamRecord<>(mark));
    }
}
