package org.flinkcypher.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.flinkcypher.cluster.Transformations;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.jspecify.annotations.Nullable;

/**
 * Turns a changelog of rows into batches of changes and, if it is unbounded, marks of its progress. Each subtask is one
 * partition. It counts as caught up while its stream is idle, and always where rows are stamped as they come.
 */
@SuppressWarnings("NullAway.Init")
public abstract class ChangelogReader extends AbstractStreamOperator<SourceMessage>
        implements OneInputStreamOperator<Row, SourceMessage>, BoundedOneInput {
    private static final long serialVersionUID = 1L;
    private static final long MARK_EVERY_MILLIS = 20;

    private final boolean live;
    private final boolean timed;

    private transient ListState<Long> offsets;
    private transient long offset;
    private transient long stamp;
    private transient boolean followsFirstHalf;

    /**
     * By key, updates' first halves. Such a row has the old time, so it is dropped if its key gets a new row soon.
     * Otherwise a filter has dropped the second half, or the key has changed, and it counts as a delete.
     */
    private transient Map<List<?>, FirstHalf> firstHalves;

    private record FirstHalf(Row row, long offset) {}

    /** @param timed whether the rows have a time of their own */
    protected ChangelogReader(DataStream<Row> input, boolean timed) {
        live = !isBounded(input);
        this.timed = timed;
    }

    /** Whether all sources of a stream end. */
    public static boolean isBounded(DataStream<?> stream) {
        return Transformations.isBounded(stream);
    }

    /** Cypher's value for a field of a row. */
    protected static @Nullable Object valueOf(@Nullable Object field) {
        return JavaValues.toCypher(field);
    }

    protected abstract List<?> key(Row row);

    /**
     * Adds a change to the batch, and flushes that if it is full.
     *
     * @param stamp the time of a row that has none of its own
     * @param offset ascends in this subtask, also across restores
     */
    protected abstract void write(Row row, boolean deletes, long stamp, long offset);

    protected abstract void flush();

    /** How far rows with a time have been read, or {@link Progress#NO_TIME}. */
    protected abstract long eventTime();

    /** Asked once for each mark. */
    protected abstract boolean isIdle();

    @Override
    public final void initializeState(StateInitializationContext context) throws Exception {
        offsets = context.getOperatorStateStore().getUnionListState(new ListStateDescriptor<>("offsets", Types.LONG));
        for (long restored : offsets.get()) {
            offset = Math.max(offset, restored);
        }
    }

    @Override
    public void open() {
        firstHalves = new LinkedHashMap<>();
        stamp = Snapshots.INITIAL;
        if (live) {
            // The task ends the timer, and fails if it throws.
            var unused = getProcessingTimeService().scheduleWithFixedDelay(now -> mark(), 0, MARK_EVERY_MILLIS);
        }
    }

    @Override
    public final void processElement(StreamRecord<Row> element) {
        Row row = element.getValue();
        // Both halves of an update get one stamp, so that they fall into one snapshot.
        if (live && !followsFirstHalf) {
            stamp = Math.max(stamp, System.currentTimeMillis());
        }
        followsFirstHalf = row.getKind() == RowKind.UPDATE_BEFORE;
        if (!firstHalves.isEmpty()) {
            firstHalves.remove(key(row));
        }
        if (followsFirstHalf && timed) {
            firstHalves.put(key(row), new FirstHalf(Row.copy(row), offset++));
        } else {
            write(row, followsFirstHalf || row.getKind() == RowKind.DELETE, stamp, offset++);
        }
    }

    @Override
    public void processWatermark(Watermark mark) {}

    @Override
    public void processWatermarkStatus(WatermarkStatus status) {}

    @Override
    public final void prepareSnapshotPreBarrier(long checkpointId) {
        endInput();
    }

    @Override
    public final void snapshotState(StateSnapshotContext context) throws Exception {
        offsets.update(List.of(offset));
    }

    @Override
    public final void endInput() {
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
        output.collect(new StreamRecord<>(new Progress(
                task.getIndexOfThisSubtask(),
                task.getNumberOfParallelSubtasks(),
                !timed || isIdle() ? Progress.State.CAUGHT_UP : Progress.State.READING,
                timed ? Math.min(eventTime(), now) : now,
                now)));
    }

    private void deleteUnmatched() {
        firstHalves.values().forEach(half -> write(half.row(), true, stamp, half.offset()));
        firstHalves.clear();
    }
}
