package org.flinkcypher.state.page;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.csr.Csr;
import org.jspecify.annotations.Nullable;

/**
 * Rows that wait to be read. They stay on the heap as they came until the memory budget runs short or {@link #spill} is
 * called, and are then netted in a CSR, which can be paged out and is part of checkpoints.
 */
public final class RowBuffer {
    private static final String IN_PASSING = "/in passing/";

    private final StateSpace state;
    private final Supplier<String> name;
    private final int width;
    private final HeapClaim claim;
    private List<long[]> keys = new ArrayList<>();
    private List<Batch> batches = new ArrayList<>();
    private @Nullable Csr spilled;
    private int nextShard;
    private long rowsAdded;

    /** Goes on with the rows that were spilled under this name, if a checkpoint had any. */
    public RowBuffer(StateSpace state, String name, int width) {
        this(state, () -> name, width);
        spilled = state.hasCsr(name) ? state.csr(name, width) : null;
    }

    private RowBuffer(StateSpace state, Supplier<String> name, int width) {
        this.state = state;
        this.name = name;
        this.width = width;
        claim = new HeapClaim(state, name);
    }

    /** One that is always empty at a checkpoint, or whose rows a restore can do without. */
    public static RowBuffer inPassing(StateSpace state, String owner, int width) {
        long serial = state.nextSerial();
        return new RowBuffer(state, () -> owner + IN_PASSING + serial, width);
    }

    /** Whether this is the name of such a buffer, which a restore must drop. */
    public static boolean isInPassing(String name) {
        return name.contains(IN_PASSING);
    }

    /** Takes rows with routing keys that belong to this subtask. The caller must not change the keys. */
    public void add(long[] rowKeys, Batch rows) {
        rowsAdded += rows.size();
        if (rows.isEmpty()) {
            return;
        } else if (spilled != null) {
            spilled.add(rowKeys, rows);
            return;
        }
        keys.add(rowKeys);
        batches.add(rows);
        if (claim.isBounded()) {
            long added = 2L * Long.BYTES * rows.size();
            for (Column column : rows.columns()) {
                added += column.retainedBytes();
            }
            claim.add(added);
            if (claim.mustSpill()) {
                spill();
            }
        }
    }

    /** Since it was made. */
    public long rowsAdded() {
        return rowsAdded;
    }

    /** False may also mean that the rows cancel. */
    public boolean isEmpty() {
        return spilled == null && batches.isEmpty();
    }

    public void spill() {
        if (spilled == null && !batches.isEmpty()) {
            Csr target = state.csr(name.get(), width);
            forEach(target::add);
            forget();
            spilled = target;
        }
    }

    /** All the rows, once they have been spilled. */
    public @Nullable Csr spilled() {
        return spilled;
    }

    /** Hands over the rows with their keys. The consumer must not add any. */
    public void forEach(BiConsumer<long[], Batch> consumer) {
        if (spilled != null) {
            spilled.scan(consumer);
        }
        for (int i = 0; i < batches.size(); i++) {
            consumer.accept(keys.get(i), batches.get(i));
        }
    }

    /** Hands over the rows in groups that no key straddles, and that each fit in memory. */
    public void forEachGroup(Consumer<List<KeyedRows>> consumer) {
        for (int shard = 0; shard < (spilled == null ? 1 : spilled.shardCount()); shard++) {
            List<KeyedRows> group = new ArrayList<>();
            if (spilled == null) {
                forEach((rowKeys, rows) -> group.add(new KeyedRows(rowKeys, rows)));
            } else {
                spilled.scan(shard, (rowKeys, rows) -> group.add(new KeyedRows(rowKeys, rows)));
            }
            if (!group.isEmpty()) {
                consumer.accept(group);
            }
        }
    }

    /** Gives up a batch or a shard of the rows, and tells whether there may be more. Nothing may be added in between. */
    public boolean drainSome(BiConsumer<long[], Batch> consumer) {
        if (spilled != null && nextShard < spilled.shardCount()) {
            spilled.scan(nextShard, consumer);
            spilled.clear(nextShard++);
        } else if (!batches.isEmpty()) {
            consumer.accept(keys.remove(keys.size() - 1), batches.remove(batches.size() - 1));
        } else {
            clear();
            return false;
        }
        return true;
    }

    public void drain(BiConsumer<long[], Batch> consumer) {
        forEach(consumer);
        clear();
    }

    public void clear() {
        forget();
        if (spilled != null) {
            state.dropCsr(name.get());
            spilled = null;
            nextShard = 0;
        }
    }

    private void forget() {
        if (!batches.isEmpty()) {
            keys = new ArrayList<>();
            batches = new ArrayList<>();
        }
        claim.release();
    }
}
