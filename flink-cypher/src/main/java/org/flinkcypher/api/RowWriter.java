package org.flinkcypher.api;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.Row;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.value.Decimals;
import org.jspecify.annotations.Nullable;

/** Writes Flink rows as changes of one table. */
final class RowWriter {
    private final RowColumns columns;
    private final ChangeBuilder changes;
    private final int partition;

    RowWriter(RowColumns columns, SourceRequest request, int subtask) {
        this.columns = columns;
        changes = request.builder(columns.table());
        // A key may move to another subtask, whose number must not then decide between two changes of one time.
        partition = columns.key().isEmpty() ? subtask : 0;
    }

    ChangeBuilder changes() {
        return changes;
    }

    /** A row with an empty endpoint holds no relationship, and removes the one with its key. */
    void upsert(Row row, long time, long offset) {
        if (!columns.start().isEmpty()) {
            List<Object> start = values(row, columns.start());
            List<Object> end = values(row, columns.end());
            if (start.contains(null) || end.contains(null)) {
                if (!columns.key().isEmpty()) {
                    delete(key(row), time, offset);
                }
                return;
            }
            changes.start().set(start);
            changes.end().set(end);
        }
        if (!columns.key().isEmpty()) {
            changes.key().set(key(row));
        }
        for (int field = 0; field < changes.fields().size(); field++) {
            changes.set(field, value(row, changes.fields().get(field).property()));
        }
        changes.upsert(time, partition, offset);
    }

    void delete(List<Object> key, long time, long offset) {
        changes.key().set(key);
        changes.delete(time, partition, offset);
    }

    List<Object> key(Row row) {
        if (columns.key().isEmpty()) {
            throw new IllegalArgumentException(columns.table() + " needs a key() to take updates and deletes: " + row);
        }
        List<Object> key = values(row, columns.key());
        if (key.contains(null)) {
            throw new IllegalArgumentException("A row of " + columns.table() + " has no key: " + row);
        }
        return key;
    }

    long time(Row row, String column) {
        Object time = value(row, column);
        if (Decimals.narrowed(time) instanceof Long millis) {
            return millis;
        }
        if (time instanceof ZonedDateTime zoned) {
            return zoned.toInstant().toEpochMilli();
        }
        if (time instanceof LocalDateTime local) {
            return local.toInstant(ZoneOffset.UTC).toEpochMilli();
        }
        if (time instanceof LocalDate date) {
            return date.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
        }
        throw new IllegalArgumentException("A row of " + columns.table() + " has no time in " + column + ": " + row);
    }

    private List<Object> values(Row row, List<String> names) {
        List<Object> values = new ArrayList<>(names.size());
        names.forEach(name -> values.add(value(row, name)));
        return values;
    }

    private @Nullable Object value(Row row, String name) {
        boolean byName = row.getFieldNames(false) != null;
        return JavaValues.toCypher(
                byName ? row.getField(name) : row.getField(columns.names().indexOf(name)));
    }
}
