package org.flinkcypher.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;

/**
 * Turns a changelog of rows into batches of changes and, if it is unbounded, its watermarks into marks. Each subtask is
 * one partition. It counts as caught up while its stream is idle, and always where rows are stamped as they come.
 */
@SuppressWarnings("NullAway.Init")
final class RowReader extends AbstractStreamOperator<SourceMessage>
        implements OneInputStreamOperator<Row, SourceMessage>, BoundedOneInput {
    private static final long serialVersionUID = 1L;
    private static final long MARK_EVERY_MILLIS = 20;

    private final RowColumns columns;
    private final SourceRequest request;
    private final boolean live;
    private transient RowWriter writer;
    private transient ListState<Long> offsets;
    private transient long offset;
    private transient long eventTime;
    private transient boolean idle;

    private transient long stamp;
    private transient boolean followsFirstHalf;

    /**
     * By key, the times of updates' first halves. Such a row has the old time, so it is dropped if its key gets a new row
     * soon. Otherwise a filter has dropped the second half, or the key has changed, and it counts as a delete.
     */
    private transient Map<List<Object>, Long> firstHalves;

    RowReader(RowColumns columns, SourceRequest request, boolean live) {
        this.columns = columns;
        this.request = request;
        this.live = live;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        offsets = context.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>("offsets", LongSerializer.INSTANCE));
        for (long restored : offsets.get()) {
            offset = Math.max(offset, restored);
        }
    }

    @Override
    public void open() {
        writer = new RowWriter(
                columns, request, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask());
        eventTime = Progress.NO_TIME;
        firstHalves = new LinkedHashMap<>();
        if (live) {
            // The task ends the timer, and fails if it throws.
            var unused = getProcessingTimeService().scheduleWithFixedDelay(now -> mark(), 0, MARK_EVERY_MILLIS);
        }
    }

    @Override
    public void processElement(StreamRecord<Row> element) {
        Row row = element.getValue();
        long time = timeOf(row);
        followsFirstHalf = row.getKind() == RowKind.UPDATE_BEFORE;
        if (!firstHalves.isEmpty()) {
            firstHalves.remove(writer.key(row));
        }
        if (followsFirstHalf && columns.time() != null) {
            firstHalves.put(writer.key(row), time);
        } else if (followsFirstHalf || row.getKind() == RowKind.DELETE) {
            writer.delete(writer.key(row), time, offset++);
        } else {
            writer.upsert(row, time, offset++);
        }
        if (writer.changes().isFull()) {
            flush();
        }
    }

    @Override
    public void processWatermark(Watermark mark) {
        if (columns.time() != null && mark.getTimestamp() != Long.MAX_VALUE) {
            eventTime = mark.getTimestamp() + 1;
        }
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) {
        idle = status.isIdle();
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        endInput();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        offsets.update(List.of(offset));
    }

    @Override
    public void endInput() {
        deleteUnmatched();
        flush();
    }

    private void mark() {
        if (!followsFirstHalf) {
            deleteUnmatched();
        }
        followsFirstHalf = false;
        flush();
        TaskInfo task = getRuntimeContext().getTaskInfo();
        long now = System.currentTimeMillis();
        boolean stamps = columns.time() == null;
        output.collect(new StreamRecord<>(new Progress(
                task.getIndexOfThisSubtask(),
                task.getNumberOfParallelSubtasks(),
                stamps || idle ? Progress.State.CAUGHT_UP : Progress.State.READING,
                stamps ? now : Math.min(eventTime, now),
                now)));
    }

    private void deleteUnmatched() {
        firstHalves.forEach((key, time) -> writer.delete(key, time, offset++));
        firstHalves.clear();
    }

    /** Both halves of an update get one stamp, so that they fall into one snapshot. */
    private long timeOf(Row row) {
        String column = columns.time();
        if (column != null) {
            return writer.time(row, column);
        }
        if (!followsFirstHalf) {
            stamp = live ? Math.max(stamp, System.currentTimeMillis()) : Snapshots.INITIAL;
        }
        return stamp;
    }

    private void flush() {
        if (!writer.changes().isEmpty()) {
            output.collect(new StreamRecord<>(writer.changes().build()));
        }
    }
}
