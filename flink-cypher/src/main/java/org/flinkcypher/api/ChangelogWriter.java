package org.flinkcypher.api;

import java.util.Arrays;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.flinkcypher.flink.Gathering;
import org.flinkcypher.flink.MergingOperator;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Hashes;
import org.flinkcypher.store.HeldRows;

/**
 * Turns a result into a changelog: for each snapshot its deletes, then its inserts, then its watermark. Upsert sinks need that
 * order for each key, so all rows of a key are dealt to one subtask.
 */
@SuppressWarnings("NullAway.Init")
final class ChangelogWriter extends MergingOperator<Row> implements BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final RowLayout layout;
    private transient HeldRows inserts;
    private transient long time;

    private ChangelogWriter(RowLayout layout) {
        this.layout = layout;
    }

    /** @param key without columns, all rows go through one subtask */
    static DataStream<Row> after(QueryOutput result, RowLayout layout, List<Integer> key) {
        String name = result.schema().name();
        return Gathering.dealt(result.parallel(), name, (rows, receivers) -> deal(rows, key, receivers))
                .transform("Changelog of " + name, layout.type(), new ChangelogWriter(layout))
                .uid(name + "-changelog")
                .setParallelism(key.isEmpty() ? 1 : result.parallel().getParallelism());
    }

    private static Batch[] deal(Batch rows, List<Integer> key, int receivers) {
        int[] owners = new int[rows.size()];
        if (!key.isEmpty()) {
            long[] keys = Routing.keys(rows, key);
            Arrays.setAll(owners, row -> Math.floorMod(Hashes.mix(keys[row]), receivers));
        }
        return rows.split(owners, receivers);
    }

    @Override
    public void open() throws Exception {
        super.open();
        inserts = new HeldRows(List.of(), scratchFolder());
    }

    @Override
    protected void merged(String query, ResultMessage message) {
        if (message instanceof ResultMessage.Rows rows && rows.time() == Snapshots.INITIAL) {
            write(rows, RowKind.INSERT);
        } else if (message instanceof ResultMessage.Rows rows) {
            if (rows.time() != time) {
                writeInserts();
                time = rows.time();
            }
            write(rows, RowKind.DELETE);
            inserts.add(rows.rows());
        } else if (message.time() != Snapshots.INITIAL) {
            writeInserts();
            output.emitWatermark(new Watermark(message.time()));
        }
    }

    private void writeInserts() {
        inserts.drain(rows -> write(new ResultMessage.Rows(time, rows), RowKind.INSERT));
    }

    @Override
    public void close() throws Exception {
        if (inserts != null) {
            inserts.close();
        }
        super.close();
    }

    @Override
    public void endInput() {
        output.emitWatermark(Watermark.MAX_WATERMARK);
    }

    private void write(ResultMessage.Rows changes, RowKind kind) {
        Batch rows = changes.rows();
        for (int i = 0; i < rows.size(); i++) {
            for (long left = kind == RowKind.INSERT ? rows.weight(i) : -rows.weight(i); left > 0; left--) {
                Row row = layout.row(rows, i, kind);
                output.collect(
                        changes.time() == Snapshots.INITIAL
                                ? new StreamRecord<>(row)
                                : new StreamRecord<>(row, changes.time()));
            }
        }
    }
}
