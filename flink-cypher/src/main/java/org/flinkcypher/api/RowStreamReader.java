package org.flinkcypher.api;

import java.util.List;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.types.Row;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceRequest;

/** Reads the stream of one {@link Elements}, whose watermarks say how far its times have come. */
@SuppressWarnings("NullAway.Init")
final class RowStreamReader extends ChangelogReader {
    private static final long serialVersionUID = 1L;

    private final RowColumns columns;
    private final SourceRequest request;

    private transient RowWriter writer;
    private transient long eventTime;
    private transient boolean idle;

    RowStreamReader(Elements elements, SourceRequest request) {
        super(elements.rows(), elements.columns().time() != null);
        columns = elements.columns();
        this.request = request;
    }

    @Override
    public void open() {
        writer = new RowWriter(
                columns, request, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask());
        eventTime = Progress.NO_TIME;
        super.open();
    }

    @Override
    protected List<?> key(Row row) {
        return writer.key(row);
    }

    @Override
    protected void write(Row row, boolean deletes, long stamp, long offset) {
        String column = columns.time();
        long time = column == null ? stamp : writer.time(row, column);
        if (deletes) {
            writer.delete(writer.key(row), time, offset);
        } else {
            writer.upsert(row, time, offset);
        }
        if (writer.changes().isFull()) {
            flush();
        }
    }

    @Override
    protected void flush() {
        if (!writer.changes().isEmpty()) {
            output.collect(new StreamRecord<>(writer.changes().build()));
        }
    }

    @Override
    public void processWatermark(Watermark mark) {
        if (mark.getTimestamp() != Long.MAX_VALUE) {
            eventTime = mark.getTimestamp() + 1;
        }
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) {
        idle = status.isIdle();
    }

    @Override
    protected long eventTime() {
        return eventTime;
    }

    @Override
    protected boolean isIdle() {
        return idle;
    }
}
