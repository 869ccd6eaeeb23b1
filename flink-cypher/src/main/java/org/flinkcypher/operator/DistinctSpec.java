package org.flinkcypher.operator;

import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.table.RowTable;

/**
 * One copy of each row. Unlike Cypher's {@code DISTINCT} it tells 1 from 1.0, and it passes a row on at once.
 *
 * <p>State, partitioned by the {@code route} columns: how many copies each row has.
 */
public record DistinctSpec(int width, List<Integer> route) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        RowTable counts = context.state().table(context.stateName("counts"), width, 1);
        int[] routeColumns = Routing.indexes(route);
        return new Operator() {
            @Override
            public void accept(int port, Batch changes) {
                long[] keys = changes.keys(routeColumns);
                int[] crossing = new int[changes.size()];
                long[] signs = new long[changes.size()];
                int count = 0;
                for (int row = 0; row < changes.size(); row++) {
                    counts.lookAhead(keys, changes.columns(), row, changes.size());
                    RowTable.Row stored = counts.findOrInsert(keys[row], changes.columns(), row);
                    boolean arrives = stored.isNew();
                    if (stored.addLong(0, changes.weight(row)) == 0) {
                        stored.remove();
                        crossing[count] = row;
                        signs[count++] = -1;
                    } else if (arrives) {
                        crossing[count] = row;
                        signs[count++] = 1;
                    }
                }
                context.emit(new Batch(changes.gather(crossing, count).columns(), signs, count));
            }

            @Override
            public void endSnapshot() {
                if (!context.hasLaterChanges()) {
                    counts.clear();
                }
            }
        };
    }
}
