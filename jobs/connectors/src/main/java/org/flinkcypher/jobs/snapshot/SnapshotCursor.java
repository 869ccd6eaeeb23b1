package org.flinkcypher.jobs.snapshot;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.FormatOneDecimals;
import org.flinkcypher.graph.change.KeySlot;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.source.reader.Parts;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * Emits the rows of one file. For a snapshot that stands alone they are slices of its columns. For one that changes go
 * on from, they pass through a builder like any source's, and so keep their times and claim their hashed ids.
 */
final class SnapshotCursor implements Parts.Cursor {
    private final StoredColumns columns;
    private final int table;
    private final @Nullable ChangeBuilder builder;
    private final List<Column> values;
    private final List<Field> fields;
    private final FormatOneDecimals decimals;
    private final long firstRow;
    private final long asOf;
    private int position;

    SnapshotCursor(
            StoredColumns columns,
            SourceRequest.Table request,
            @Nullable ChangeBuilder builder,
            FormatOneDecimals decimals,
            long firstRow,
            long position) {
        this.columns = columns;
        this.builder = builder;
        this.decimals = decimals;
        this.firstRow = firstRow;
        this.position = Math.toIntExact(position);
        table = request.index();
        asOf = request.settings().initialThrough();
        fields = builder != null
                ? builder.fields()
                : ChangeBatch.valueFields(request.projection().fields());
        values = fields.stream().map(columns::get).toList();
    }

    @Override
    public boolean advance(Consumer<SourceMessage> out) {
        int end = Math.min(columns.size(), position + Batch.MAX_ROWS);
        out.accept(builder == null ? slice(position, end) : rebuild(builder, position, end));
        position = end;
        return position < columns.size();
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void close() {}

    private ChangeBatch slice(int from, int to) {
        int size = to - from;
        Column[] batch = new Column[ChangeBatch.FIRST_VALUE + values.size()];
        Arrays.fill(batch, Column.constant(0L, size));
        batch[ChangeBatch.TIME] = Column.constant(Snapshots.INITIAL, size);
        batch[ChangeBatch.NAMES] = Column.constant(null, size);
        batch[ChangeBatch.ID] = columns.get(ManifestTable.ID).copyRange(from, to);
        if (columns.table().hasRelationships()) {
            batch[ChangeBatch.START] = columns.get(ManifestTable.START).copyRange(from, to);
            batch[ChangeBatch.END] = columns.get(ManifestTable.END).copyRange(from, to);
        }
        for (int value = 0; value < values.size(); value++) {
            batch[ChangeBatch.FIRST_VALUE + value] = values.get(value).copyRange(from, to);
        }
        long[] operations = new long[size];
        Arrays.fill(operations, ChangeBatch.UPSERT);
        return new ChangeBatch(table, new Batch(batch, operations, size), ChangeBatch.NO_CLAIMS);
    }

    private ChangeBatch rebuild(ChangeBuilder changes, int from, int to) {
        Column ids = columns.get(ManifestTable.ID);
        Column checks = columns.get(ManifestTable.CHECK);
        Column times = columns.get(ManifestTable.TIME);
        Endpoint start = endpoint(ManifestTable.START, Field.START_KEY);
        Endpoint end = endpoint(ManifestTable.END, Field.END_KEY);
        for (int row = from; row < to; row++) {
            // A row without a key gets a new id from its place here, since a later source may give its old one again.
            if (columns.table().keyed()) {
                changes.key().setId(ids.bits(row), checks.bits(row));
            }
            if (start != null && end != null) {
                start.copy(row, changes.start());
                end.copy(row, changes.end());
            }
            for (int field = 0; field < values.size(); field++) {
                changes.set(
                        field,
                        decimals.convert(fields.get(field), values.get(field).get(row)));
            }
            long time = times.isNull(row) ? Snapshots.INITIAL : times.bits(row);
            // A database's row is in the graph from its commit, even if its window starts later.
            if (time > asOf) {
                changes.retainFrom(time);
            }
            changes.upsert(Math.min(time, asOf), 0, firstRow + row);
        }
        return changes.build();
    }

    private @Nullable Endpoint endpoint(String id, Field impliedKey) {
        if (!columns.table().hasRelationships()) {
            return null;
        }
        return columns.has(impliedKey)
                ? new Endpoint(columns.get(impliedKey), true)
                : new Endpoint(columns.get(id), false);
    }

    private record Endpoint(Column column, boolean holdsKeys) {
        void copy(int row, KeySlot slot) {
            if (holdsKeys) {
                slot.setAsWritten(Objects.requireNonNull(column.get(row)));
            } else {
                slot.setId(column.bits(row), 0);
            }
        }
    }
}
