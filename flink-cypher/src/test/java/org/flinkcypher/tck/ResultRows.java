package org.flinkcypher.tck;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.state.column.Batch;

/** Applies a query's changes to a list of rows. */
final class ResultRows implements ResultCollector.Listener {
    private final List<List<Object>> rows = new ArrayList<>();

    @Override
    public void rows(int query, long time, Batch changes) {
        for (int i = 0; i < changes.size(); i++) {
            List<Object> row = changes.row(i);
            for (long copies = Math.abs(changes.weight(i)); copies > 0; copies--) {
                if (changes.weight(i) > 0) {
                    rows.add(row);
                } else if (!rows.remove(row)) {
                    throw new AssertionError("Retracted a row that was never shown: " + row);
                }
            }
        }
    }

    @Override
    public void closedThrough(long time) {}

    List<List<Object>> rows() {
        return rows;
    }
}
