package org.flinkcypher.jobs.table;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.flinkcypher.api.ChangelogReader;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.Change;
import org.flinkcypher.jobs.source.mapping.Provenance;
import org.flinkcypher.jobs.source.mapping.RecordMapper;

/** Hands a connector's rows to the tables that it feeds. A connector does not say when it has caught up, so silence does. */
@SuppressWarnings("NullAway.Init")
final class ConnectorReader extends ChangelogReader {
    private static final long serialVersionUID = 1L;
    /** About a second. Marks are counted, and not time, since a task that is held up makes none. */
    private static final int IDLE_AFTER_MARKS = 50;

    /** A connector may take a while to bring its first row. */
    private static final int IDLE_AT_START_AFTER_MARKS = 500;

    private final ConnectorSource source;
    private final SourceRequest request;
    private final List<String> names;
    private final List<Integer> keyColumns;

    private transient RecordMapper mapper;
    private transient int partition;
    private transient long eventTime;
    private transient int marksUntilIdle;

    ConnectorReader(DataStream<Row> rows, ConnectorSource source, SourceRequest request) {
        super(rows, source.isTimed());
        this.source = source;
        this.request = request;
        names = source.table().columnNames();
        keyColumns = source.feed().definitions().stream()
                .flatMap(table -> table.key().stream())
                .distinct()
                .map(names::indexOf)
                .toList();
    }

    @Override
    public void open() {
        mapper = source.feed().mapper(request);
        // Rows without a key are told apart by it. A key may move to another subtask, whose number must not decide a
        // tie.
        partition =
                source.keyless().isPresent() ? getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() : 0;
        eventTime = Progress.NO_TIME;
        marksUntilIdle = IDLE_AT_START_AFTER_MARKS;
        super.open();
    }

    @Override
    protected List<?> key(Row row) {
        return keyColumns.stream().map(column -> valueOf(row.getField(column))).toList();
    }

    @Override
    protected void write(Row row, boolean deletes, long stamp, long offset) {
        Map<String, Object> record = new LinkedHashMap<>();
        for (int column = 0; column < names.size(); column++) {
            record.put(names.get(column), valueOf(row.getField(column)));
        }
        try {
            long time = mapper.add(
                    record, deletes ? Change.retract(stamp) : Change.write(stamp), Provenance.NONE, partition, offset);
            if (time <= stamp) {
                eventTime = Math.max(eventTime, time);
            }
        } catch (BadDataException bad) {
            source.badRecords()
                    .reject(
                            "A row of the " + source.name(),
                            bad,
                            null,
                            row.toString().getBytes(StandardCharsets.UTF_8),
                            this::emit);
        }
        marksUntilIdle = IDLE_AFTER_MARKS;
        if (mapper.isFull()) {
            flush();
        }
    }

    @Override
    protected void flush() {
        mapper.flush(this::emit);
    }

    @Override
    protected long eventTime() {
        return eventTime;
    }

    @Override
    protected boolean isIdle() {
        // Under back pressure the connector is not asked for rows, so its silence says nothing.
        boolean canRead = !Tasks.isBackPressured(this);
        marksUntilIdle -= canRead && marksUntilIdle > 0 ? 1 : 0;
        return marksUntilIdle == 0;
    }

    private void emit(SourceMessage message) {
        output.collect(new StreamRecord<>(message));
    }
}
