package org.flinkcypher.store;

import java.util.Arrays;
import java.util.List;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/**
 * The columns in which a table is stored: those of a {@link ChangeBatch} of the job that first wrote it. A later job may
 * read fewer values, or the same in another order.
 */
final class Layout {
    private final List<Field> slots;
    private final int[] incoming;
    private final boolean sameAsIncoming;
    private final int[] output;

    Layout(TableSpec table, List<Field> slots) {
        this.slots = slots;
        sameAsIncoming = slots.equals(table.values());
        incoming = slots.stream().mapToInt(table.values()::indexOf).toArray();
        output = table.output().stream()
                .mapToInt(column -> column < ChangeBatch.FIRST_VALUE
                        ? column
                        : ChangeBatch.FIRST_VALUE + slots.indexOf(table.values().get(column - ChangeBatch.FIRST_VALUE)))
                .toArray();
    }

    List<Field> slots() {
        return slots;
    }

    int width() {
        return ChangeBatch.FIRST_VALUE + slots.size();
    }

    /** The stored columns that are passed on. */
    int[] output() {
        return output;
    }

    /** A source's batch in the stored columns. Those that are no longer read are null. */
    Batch stored(Batch changes) {
        if (sameAsIncoming) {
            return changes;
        }
        Column[] columns = Arrays.copyOf(changes.columns(), width());
        for (int slot = 0; slot < incoming.length; slot++) {
            columns[ChangeBatch.FIRST_VALUE + slot] = incoming[slot] < 0
                    ? Column.constant(null, changes.size())
                    : changes.column(ChangeBatch.FIRST_VALUE + incoming[slot]);
        }
        return new Batch(columns, changes.weights(), changes.size());
    }
}
