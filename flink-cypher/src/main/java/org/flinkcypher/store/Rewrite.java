package org.flinkcypher.store;

import java.util.List;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Details;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * How the rows that a savepoint holds of one table become those of this job.
 *
 * @param addsDetails whether they were stored without {@link Details}, which the table needs now
 */
record Rewrite(List<Field> slots, boolean addsDetails, Values values) {
    interface Values {
        Values SAME = (field, value) -> value;

        @Nullable
        Object convert(Field field, @Nullable Object value);
    }

    Batch apply(Batch changes) {
        Column[] columns = changes.columns().clone();
        for (int slot = 0; slot < slots.size(); slot++) {
            Column before = columns[ChangeBatch.FIRST_VALUE + slot];
            Column after = new Column(changes.size());
            for (int row = 0; row < changes.size(); row++) {
                after.add(values.convert(slots.get(slot), before.get(row)));
            }
            columns[ChangeBatch.FIRST_VALUE + slot] = after;
        }
        Batch converted = new Batch(columns, changes.weights(), changes.size());
        return addsDetails ? Details.addTo(converted) : converted;
    }
}
