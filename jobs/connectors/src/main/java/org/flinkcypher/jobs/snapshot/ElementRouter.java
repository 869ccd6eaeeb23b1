package org.flinkcypher.jobs.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Shards;

/** Gives elements their stored columns, and sends each to the writer of its node: a relationship to both its ends'. */
final class ElementRouter extends RichFlatMapFunction<ChangeBatch, byte[]> {
    private static final long serialVersionUID = 1L;
    private static final int[] IN_COLUMNS = {ChangeBatch.END, ChangeBatch.START, ChangeBatch.ID};

    private final List<ManifestTable> tables;

    ElementRouter(List<ManifestTable> tables) {
        this.tables = tables;
    }

    @Override
    public void flatMap(ChangeBatch changes, Collector<byte[]> out) throws IOException {
        Batch rows = changes.rows();
        boolean relationships = tables.get(changes.table()).hasRelationships();
        List<Column> columns = new ArrayList<>();
        columns.add(rows.column(relationships ? ChangeBatch.START : ChangeBatch.ID));
        if (relationships) {
            columns.add(rows.column(ChangeBatch.END));
        }
        columns.add(rows.column(ChangeBatch.ID));
        columns.add(nullWhere(rows, ChangeBatch.CHECK, 0));
        columns.add(nullWhere(rows, ChangeBatch.TIME, Snapshots.INITIAL));
        columns.addAll(Arrays.asList(rows.columns()).subList(ChangeBatch.FIRST_VALUE, rows.width()));
        long[] ones = new long[rows.size()];
        Arrays.fill(ones, 1);
        Batch stored = new Batch(columns.toArray(new Column[0]), ones, rows.size());
        deal(changes.table(), relationships ? Role.OUT : Role.NODES, stored, out);
        if (relationships) {
            deal(changes.table(), Role.IN, new Batch(rows.select(IN_COLUMNS).columns(), ones, rows.size()), out);
        }
    }

    private void deal(int table, Role role, Batch rows, Collector<byte[]> out) throws IOException {
        Shards writers = new Shards(getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks());
        int[] writerOfRow = new int[rows.size()];
        Arrays.setAll(writerOfRow, row -> writers.of(rows.column(0).bits(row)));
        int[] chosen = new int[rows.size()];
        for (int writer = 0; writer < writers.count(); writer++) {
            int count = 0;
            for (int row = 0; row < rows.size(); row++) {
                chosen[count] = row;
                count += writerOfRow[row] == writer ? 1 : 0;
            }
            if (count > 0) {
                out.collect(new Piece(writer, table, role, rows.gather(chosen, count)).toBytes());
            }
        }
    }

    /** A column of nulls takes next to no room. */
    private static Column nullWhere(Batch rows, int column, long absent) {
        Column result = new Column(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            long value = rows.column(column).bits(row);
            if (value == absent) {
                result.addNull();
            } else {
                result.addLong(value);
            }
        }
        return result;
    }
}
