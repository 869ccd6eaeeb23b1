package org.flinkcypher.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.operator.RecordingContext;
import org.flinkcypher.state.column.Batch;

/** Sums up the output of a job's first query. */
public final class SummedAnswer implements ResultCollector.Listener {
    public final Map<List<Object>, Long> rows = new HashMap<>();

    @Override
    public void rows(int query, long time, Batch changes) {
        for (int row = 0; query == 0 && row < changes.size(); row++) {
            RecordingContext.add(rows, changes.row(row), changes.weight(row));
        }
    }

    @Override
    public void closedThrough(long time) {}
}
