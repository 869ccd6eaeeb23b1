package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.value.Ordering;

/**
 * Turns a changing result into one that only grows: a row for each key that a snapshot has and the one before had not.
 * Of several rows with that key it takes the least. State is a count of rows for each key now in the result.
 */
@SuppressWarnings("NullAway.Init")
public final class Alerts extends PerKeyOperator<ResultMessage> {
    private static final long serialVersionUID = 1L;

    private final int width;
    private transient ValueState<Long> rowCount;
    private transient BatchBuilder entered;

    Alerts(RowText key, int width) {
        super(key);
        this.width = width;
    }

    /** The result itself if there are no key columns. */
    public static QueryOutput of(QueryOutput result, List<String> keyColumns) {
        if (keyColumns.isEmpty()) {
            return result;
        }
        Alerts alerts = new Alerts(
                RowText.of(result.schema(), keyColumns, "--alert").ignoringPlaces(),
                RowText.whole(result.schema()).columns().size());
        return new QueryOutput(
                result.schema(),
                alerts.after(result, "Alerts", result.parallel().getType()));
    }

    @Override
    public void open() throws Exception {
        rowCount = getPartitionedState(new ValueStateDescriptor<>("rows-v1", Types.LONG));
        entered = new BatchBuilder(width);
    }

    @Override
    protected void change(long time, String key, List<RowChange> changes) throws IOException {
        Long before = rowCount.value();
        long after = (before == null ? 0 : before)
                + changes.stream().mapToLong(RowChange::weight).sum();
        if (after < 0 || (before == null && changes.stream().anyMatch(change -> change.weight() < 0))) {
            throw changedOnResume();
        }
        if (after == 0) {
            rowCount.clear();
            return;
        }
        rowCount.update(after);
        if (before == null) {
            RowChange least = changes.stream()
                    .min(Comparator.comparing(change -> change.rows().row(change.row()), Ordering.STRICT))
                    .orElseThrow();
            entered.addRow(least.rows(), least.row(), 1);
            if (entered.isFull()) {
                endSnapshot(time);
            }
        }
    }

    @Override
    protected void endSnapshot(long time) {
        if (!entered.isEmpty()) {
            output.collect(new StreamRecord<>(new ResultMessage.Rows(time, entered.build())));
        }
    }

    @Override
    protected void passOn(ResultMessage mark) {
        output.collect(new StreamRecord<>(mark));
    }
}
