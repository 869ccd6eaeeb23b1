package org.flinkcypher.api;

import java.util.List;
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
import org.jspecify.annotations.Nullable;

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

    /** The first half of an update. It waits for the second, so that both fall into one snapshot. */
    private transient @Nullable Row before;

    private transient boolean beforeHasWaited;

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
        if (live) {
            getProcessingTimeService().scheduleWithFixedDelay(now -> mark(), 0, MARK_EVERY_MILLIS);
        }
    }

    @Override
    public void processElement(StreamRecord<Row> element) {
        Row row = element.getValue();
        long time = timeOf(row);
        if (before != null && row.getKind() == RowKind.UPDATE_AFTER) {
            if (!writer.key(before).equals(writer.key(row))) {
                writer.delete(before, time, offset++);
            }
            before = null;
        }
        deleteBefore();
        switch (row.getKind()) {
            case INSERT, UPDATE_AFTER -> writer.upsert(row, time, offset++);
            case DELETE -> writer.delete(row, time, offset++);
            case UPDATE_BEFORE -> {
                before = Row.copy(row);
                beforeHasWaited = false;
            }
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
        deleteBefore();
        flush();
    }

    private void mark() {
        if (beforeHasWaited) {
            deleteBefore();
        }
        beforeHasWaited = true;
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

    /** A filter may have dropped the second half of an update, which makes the first a delete. */
    private void deleteBefore() {
        if (before != null) {
            writer.delete(before, timeOf(before), offset++);
            before = null;
        }
    }

    private long timeOf(Row row) {
        String column = columns.time();
        if (column != null) {
            return writer.time(row, column);
        }
        return live ? System.currentTimeMillis() : Snapshots.INITIAL;
    }

    private void flush() {
        if (!writer.changes().isEmpty()) {
            output.collect(new StreamRecord<>(writer.changes().build()));
        }
    }
}
