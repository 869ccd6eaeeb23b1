package org.flinkcypher.jobs.sql;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.connector.RuntimeConverter;
import org.apache.flink.table.connector.source.DynamicTableSource.DataStructureConverter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * Hands an answer's changes to SQL. A snapshot's deletes come before its inserts. Where the table has a primary key, a
 * delete waits for an insert of that key, and the two go out as an update: an upsert sink then never lacks the row.
 */
@SuppressWarnings("NullAway.Init")
final class SqlChangelog extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<Row, RowData>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    /** Bounds the heap. The other deletes of so large a snapshot go out as they are. */
    private static final int MOST_WAITING = 100_000;

    private final DataStructureConverter converter;
    private final int[] key;

    private transient Map<Row, Row> deletes;
    private transient long snapshot;

    SqlChangelog(DataStructureConverter converter, int[] key) {
        this.converter = converter;
        this.key = key;
    }

    @Override
    public void open() {
        converter.open(RuntimeConverter.Context.create(getUserCodeClassloader()));
        deletes = new LinkedHashMap<>();
    }

    @Override
    public void processElement(StreamRecord<Row> element) {
        if (element.getTimestamp() != snapshot) {
            emitDeletes();
            snapshot = element.getTimestamp();
        }
        Row row = element.getValue();
        if (row.getKind() == RowKind.INSERT) {
            Row before = deletes.isEmpty() ? null : deletes.remove(keyOf(row));
            if (before != null) {
                emit(before, RowKind.UPDATE_BEFORE);
            }
            emit(row, before == null ? RowKind.INSERT : RowKind.UPDATE_AFTER);
        } else if (key.length == 0 || deletes.size() == MOST_WAITING || deletes.putIfAbsent(keyOf(row), row) != null) {
            emit(row, RowKind.DELETE);
        }
    }

    /** A watermark ends a snapshot. It says nothing of the table's columns, so only the last one is passed on. */
    @Override
    public void processWatermark(Watermark mark) throws Exception {
        emitDeletes();
        if (mark.equals(Watermark.MAX_WATERMARK)) {
            super.processWatermark(mark);
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        emitDeletes();
    }

    @Override
    public void endInput() {
        emitDeletes();
    }

    private Row keyOf(Row row) {
        return Row.of(Arrays.stream(key).mapToObj(row::getField).toArray());
    }

    private void emitDeletes() {
        deletes.values().forEach(row -> emit(row, RowKind.DELETE));
        deletes.clear();
    }

    private void emit(Row row, RowKind kind) {
        RowData converted = (RowData) Objects.requireNonNull(converter.toInternal(row));
        converted.setRowKind(kind);
        output.collect(new StreamRecord<>(converted));
    }
}
