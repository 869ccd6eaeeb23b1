package org.flinkcypher.jobs.output;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.flinkcypher.api.ChangesByKey;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.jobs.output.history.OutputRequest;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.value.ValueCodec;
import org.jspecify.annotations.Nullable;

/**
 * Turns a changing result into a row for each key that a snapshot has and the one before had not. Of several rows with that
 * key it takes the least. State is a count of rows for each key now in the result.
 *
 * @param clears whether that row is kept, and retracted when its key leaves the result
 */
public record Alerts(RowText key, int outputWidth, boolean clears) implements KeyRule {
    /** @param option where the columns were named, for a message */
    public static Alerts by(ResultSchema schema, List<String> columns, boolean clears, String option) {
        return new Alerts(RowText.of(schema, columns, option).ignoringPlaces(), schema.width(), clears);
    }

    /** The result itself if the request names no key columns. */
    public static QueryOutput of(QueryOutput result, OutputRequest request) {
        return request.alert().isEmpty()
                ? result
                : KeyedByColumns.after(
                        result,
                        by(result.schema(), request.alert(), request.clears(), "--alert"),
                        "Alerts",
                        request.label());
    }

    @Override
    public String stateName() {
        return "rows-v1";
    }

    @Override
    public Opened open(KeyedStateStore state) {
        return new State(
                clears,
                state.getState(new ValueStateDescriptor<>(stateName(), Types.LONG)),
                state.getState(new ValueStateDescriptor<>(
                        "raised-v1", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO)));
    }

    private record State(boolean clears, ValueState<Long> rowCount, ValueState<byte[]> raised) implements Opened {
        @Override
        public void forget() {
            rowCount.clear();
            raised.clear();
        }

        @Override
        public ChangesByKey.KeyChange change(String key) throws IOException {
            Long before = rowCount.value();
            return new ChangesByKey.KeyChange() {
                private long count = before == null ? 0 : before;
                private @Nullable Batch leastRows;
                private int leastRow;

                @Override
                public void add(Batch rows, int row) {
                    if (before == null && rows.weight(row) < 0) {
                        throw KeyRule.changedOnResume();
                    } else if (before == null && leastRows == null) {
                        leastRows = rows;
                        leastRow = row;
                    }
                    count += rows.weight(row);
                }

                @Override
                public void end(BatchBuilder alerts) throws IOException {
                    if (count < 0) {
                        throw KeyRule.changedOnResume();
                    } else if (count == 0) {
                        clear(alerts);
                    } else {
                        rowCount.update(count);
                    }
                    if (leastRows != null) {
                        raise(leastRows, leastRow, alerts);
                    }
                }
            };
        }

        private void raise(Batch rows, int row, BatchBuilder alerts) throws IOException {
            alerts.addRow(rows, row, 1);
            if (clears) {
                ByteArrayDataOutput bytes = ByteStreams.newDataOutput();
                ValueCodec.INSTANCE.write(rows.row(row).subList(0, alerts.width()), bytes);
                raised.update(bytes.toByteArray());
            }
        }

        private void clear(BatchBuilder alerts) throws IOException {
            byte[] row = clears ? raised.value() : null;
            if (row != null) {
                alerts.addValues((List<?>) ValueCodec.INSTANCE.read(ByteStreams.newDataInput(row)), -1);
            }
            forget();
        }
    }
}
