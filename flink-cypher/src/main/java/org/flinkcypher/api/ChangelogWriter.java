package org.flinkcypher.api;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.column.Batch;

/**
 * Turns a gathered result into a changelog: for each snapshot its deletes, then its inserts, then its watermark. Upsert
 * sinks need that order. A barrier falls between snapshots, so nothing is held here at a checkpoint.
 */
final class ChangelogWriter extends AbstractStreamOperator<Row>
        implements OneInputStreamOperator<ResultMessage, Row>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final RowTypeInfo type;
    private final List<ResultMessage.Rows> held = new ArrayList<>();

    ChangelogWriter(RowTypeInfo type) {
        this.type = type;
    }

    @Override
    public void processElement(StreamRecord<ResultMessage> element) {
        ResultMessage message = element.getValue();
        if (message instanceof ResultMessage.Rows rows && rows.time() == Snapshots.INITIAL) {
            write(rows, RowKind.INSERT);
        } else if (message instanceof ResultMessage.Rows rows) {
            write(rows, RowKind.DELETE);
            held.add(rows);
        } else if (message.time() != Snapshots.INITIAL) {
            held.forEach(rows -> write(rows, RowKind.INSERT));
            held.clear();
            output.emitWatermark(new Watermark(message.time()));
        }
    }

    @Override
    public void endInput() {
        output.emitWatermark(Watermark.MAX_WATERMARK);
    }

    private void write(ResultMessage.Rows changes, RowKind kind) {
        Batch rows = changes.rows();
        for (int i = 0; i < rows.size(); i++) {
            for (long left = kind == RowKind.INSERT ? rows.weight(i) : -rows.weight(i); left > 0; left--) {
                Row row = row(rows, i, kind);
                output.collect(
                        changes.time() == Snapshots.INITIAL
                                ? new StreamRecord<>(row)
                                : new StreamRecord<>(row, changes.time()));
            }
        }
    }

    private Row row(Batch rows, int i, RowKind kind) {
        Row row = Row.withPositions(kind, rows.width());
        for (int c = 0; c < rows.width(); c++) {
            row.setField(
                    c,
                    JavaValues.fromCypher(
                            rows.column(c).get(i), type.getTypeAt(c).getTypeClass()));
        }
        return row;
    }
}
