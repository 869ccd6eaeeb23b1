package org.flinkcypher.store;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Details;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;

/** Counts the changes of one table that came after their snapshot had closed, and reports those that are never shown. */
final class LateChanges {
    private final TableSpec table;
    private final StoredLayout layout;
    private final StoreCounters counters;
    private final Consumer<Overdue> overdue;
    private long closed;
    private long snapshot;

    LateChanges(TableSpec table, StoredLayout layout, StoreCounters counters, Consumer<Overdue> overdue) {
        this.table = table;
        this.layout = layout;
        this.counters = counters;
        this.overdue = overdue;
    }

    /** The changes that follow go into the snapshot {@code next}, which is the first after {@code last}. */
    void between(long last, long next) {
        closed = last;
        snapshot = next;
    }

    void applied(Batch changes, int row) {
        long time = changes.column(ChangeBatch.TIME).bits(row);
        if (time > closed) {
            return;
        }
        counters.late++;
        long expiry = table.settings().expiry(changes.column(layout.since()).bits(row));
        if (changes.weight(row) != ChangeBatch.DELETE && time < expiry && expiry <= snapshot) {
            setAside(changes, row, "after the 'retain' of " + table.name() + " had ended it");
        }
    }

    void beyondHorizon(Batch changes, int row) {
        counters.late++;
        setAside(
                changes,
                row,
                "by over " + Duration.ofMillis(Tombstones.HORIZON).toDays() + " days, and " + table.name()
                        + " no longer knows whether its element was deleted since");
    }

    /** An old change from a database is one that a restarted connector has sent again, and is not counted. */
    void superseded(Batch changes, int row) {
        if (changes.column(ChangeBatch.TIME).bits(row) <= closed
                && !Version.isFromDatabase(changes.column(ChangeBatch.ORIGIN).bits(row))) {
            counters.late++;
            counters.superseded++;
        }
    }

    private void setAside(Batch changes, int row, String why) {
        counters.expired++;
        long time = changes.column(ChangeBatch.TIME).bits(row);
        String change = time == Snapshots.INITIAL
                ? "A row of the initial graph"
                : "The change of " + Instant.ofEpochMilli(time);
        overdue.accept(new Overdue(change + " came late, " + why, record(changes, row), properties(changes, row)));
    }

    private List<String> record(Batch changes, int row) {
        return layout.isDetailed() && Details.RECORD.of(changes).get(row) instanceof List<?> texts
                ? texts.stream().map(String::valueOf).toList()
                : List.of();
    }

    private Map<String, Object> properties(Batch changes, int row) {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (int slot = 0; slot < layout.slots().size(); slot++) {
            Field field = layout.slots().get(slot);
            Object value = changes.column(ChangeBatch.FIRST_VALUE + slot).get(row);
            if (field.kind() == Field.Kind.PROPERTY && value != null) {
                properties.put(field.property(), value);
            } else if (field.kind() == Field.Kind.PROPERTIES && value instanceof Map<?, ?> all) {
                all.forEach((name, item) -> properties.put(String.valueOf(name), item));
            }
        }
        return properties;
    }
}
