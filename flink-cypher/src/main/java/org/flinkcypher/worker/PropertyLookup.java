package org.flinkcypher.worker;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.cursors.LongCursor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.ImportSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.value.Equality;
import org.jspecify.annotations.Nullable;

/** One worker's nodes of one table by the hash of a property's value, so that a query from a few nodes need not scan all. */
final class PropertyLookup {
    private final VersionedCsr nodes;
    private final ImportSpec.Property property;
    private final ScratchSpace space;
    private final Csr ids;
    private long time;

    private PropertyLookup(VersionedCsr nodes, ImportSpec.Property property, ScratchSpace space, long time) {
        this.nodes = nodes;
        this.property = property;
        this.space = space;
        this.time = time;
        ids = space.csr("ids", 1);
    }

    /** As of the reader's snapshot, and in its turns. */
    static PropertyLookup build(VersionedCsr nodes, ImportSpec.Property property, PlanRunner reader) {
        PropertyLookup lookup =
                new PropertyLookup(nodes, property, reader.host().scratch(), reader.installedAt());
        try {
            for (int shard = 0; shard < nodes.shardCount(); shard++) {
                nodes.scan(lookup.time, shard, (keys, rows) -> lookup.add(new KeyedRows(keys, rows)));
                reader.checkCancelled();
            }
        } catch (RuntimeException dropped) {
            lookup.close();
            throw dropped;
        }
        return lookup;
    }

    /** Call it before the index forgets these changes. */
    void advanceTo(long snapshot) {
        changesThrough(snapshot, this::add);
        time = Math.max(time, snapshot);
    }

    long @Nullable [] candidates(List<?> values, long snapshot) {
        if (snapshot < time) {
            return null;
        }
        LongHashSet hashes = new LongHashSet();
        values.forEach(value -> hashes.add(hash(value)));
        LongHashSet found = new LongHashSet();
        CsrCursor cursor = ids.cursor();
        for (LongCursor hash : hashes) {
            for (cursor.seek(hash.value); cursor.next(); ) {
                found.add(cursor.columns()[0].bits(cursor.row()));
            }
        }
        changesThrough(snapshot, changes -> {
            for (int row = 0; row < changes.rows().size(); row++) {
                if (hashes.contains(hash(valueIn(changes.rows(), row)))) {
                    found.add(changes.keys()[row]);
                }
            }
        });
        return found.toArray();
    }

    void close() {
        space.close();
    }

    private void changesThrough(long snapshot, Consumer<KeyedRows> consumer) {
        for (long next = nodes.nextChange(time);
                next <= snapshot && next != Snapshots.NEVER;
                next = nodes.nextChange(next)) {
            nodes.changes(next, group -> group.forEach(consumer));
        }
    }

    private void add(KeyedRows changes) {
        Batch rows = changes.rows();
        long[] hashes = new long[rows.size()];
        Arrays.setAll(hashes, row -> hash(valueIn(rows, row)));
        ids.add(hashes, changes.withKeyColumn().firstColumns(1));
    }

    private @Nullable Object valueIn(Batch rows, int row) {
        Object value = rows.column(property.column() - 1).get(row);
        return property.mapKey() == null ? value : value instanceof Map<?, ?> all ? all.get(property.mapKey()) : null;
    }

    private static long hash(@Nullable Object value) {
        Object key = Equality.joinKey(value);
        return key instanceof Long integer ? integer : Objects.hashCode(key);
    }
}
