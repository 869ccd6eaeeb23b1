package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Turns a changing result into one that only grows: a row for each key that a snapshot has and the one before had not.
 * Of several rows with that key it takes the least. State is a count of rows for each key now in the result.
 */
@SuppressWarnings("NullAway.Init")
public final class Alerts extends KeyedByColumns {
    private static final long serialVersionUID = 1L;
    private static final String ROW_COUNT = "rows-v1";

    private transient ValueState<Long> rowCount;

    private Alerts(ResultSchema schema, RowText key) {
        super(schema, key, schema.width());
    }

    /** The result itself if there are no key columns. */
    public static QueryOutput of(QueryOutput result, List<String> keyColumns) {
        if (keyColumns.isEmpty()) {
            return result;
        }
        RowText key = RowText.of(result.schema(), keyColumns, "--alert").ignoringPlaces();
        return new Alerts(result.schema(), key).after(result, "Alerts");
    }

    @Override
    public void open() throws Exception {
        super.open();
        rowCount = getPartitionedState(new ValueStateDescriptor<>(ROW_COUNT, Types.LONG));
        requireSameColumns(ROW_COUNT);
    }

    @Override
    protected KeyChange change(String key) throws IOException {
        Long before = rowCount.value();
        return new KeyChange() {
            private long count = before == null ? 0 : before;
            private @Nullable Batch leastRows;
            private int leastRow;

            @Override
            public void add(Batch rows, int row) {
                if (before == null && rows.weight(row) < 0) {
                    throw changedOnResume();
                } else if (before == null && leastRows == null) {
                    leastRows = rows;
                    leastRow = row;
                }
                count += rows.weight(row);
            }

            @Override
            public void end(BatchBuilder entered) throws IOException {
                if (count < 0) {
                    throw changedOnResume();
                } else if (count == 0) {
                    rowCount.clear();
                } else {
                    rowCount.update(count);
                }
                if (leastRows != null) {
                    entered.addRow(leastRows, leastRow, 1);
                }
            }
        };
    }
}
