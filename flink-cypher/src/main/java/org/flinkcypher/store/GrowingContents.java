package org.flinkcypher.store;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** A table without a key. Its rows are kept, in order of time, only to be expired, truncated or replayed. */
final class GrowingContents implements Contents {
    private final int[] output;
    private final boolean expires;
    private final boolean keepsAll;
    private final Versions versions;
    private final LateChanges late;
    private final Consumer<Batch> out;
    private final TimeQueue lasting;
    private final TimeQueue expiring;

    /** A queue sorts by its first column, so in {@link #expiring} the start of the window swaps places with the time. */
    private final int[] swapped;

    GrowingContents(
            TableSpec table,
            StoredLayout layout,
            Versions versions,
            boolean keepsAll,
            Storage storage,
            LateChanges late,
            Consumer<Batch> out) {
        this.versions = versions;
        this.keepsAll = keepsAll;
        this.late = late;
        this.out = out;
        output = layout.output();
        expires = table.settings().expires();
        lasting = new TimeQueue(storage, "lasting/" + table.name(), SpilledBatches.NO_ID);
        expiring = new TimeQueue(storage, "expiring/" + table.name(), SpilledBatches.NO_ID);
        swapped = Batches.swapping(layout.width(), ChangeBatch.TIME, layout.since());
    }

    @Override
    public void load(Batch changes) {
        keep(changes, true);
    }

    @Override
    public void seal(Version truncated) {
        if (!truncated.equals(Version.LEAST)) {
            removeBefore(truncated, rows -> {});
        }
    }

    /** A slice is a chunk. Checkpoints keep the order of a shard's chunks, so their number says which have gone out. */
    @Override
    public Slices slices(NavigableMap<Integer, Integer> unsent, Version truncated, @Nullable LongPredicate present) {
        if (present == null) {
            return unsent::clear;
        }
        Multiset<Integer> passed = HashMultiset.create();
        Queue<SpilledBatches.Key> lastingKeys = new ArrayDeque<>(lasting.spillAllToBlobs());
        Queue<SpilledBatches.Key> expiringKeys = new ArrayDeque<>(expiring.spillAllToBlobs());
        return () -> {
            boolean lasts = !lastingKeys.isEmpty();
            SpilledBatches.Key key = (lasts ? lastingKeys : expiringKeys).poll();
            if (key == null) {
                unsent.clear();
                if (!keepsAll) {
                    lasting.clear();
                }
                return;
            }
            for (Map.Entry<Integer, Integer> shard : unsent.entrySet()) {
                (lasts ? lasting : expiring).peek(key, shard.getKey(), rows -> {
                    if (passed.add(shard.getKey(), 1) >= shard.getValue()) {
                        shard.setValue(shard.getValue() + 1);
                        emit(lasts ? rows : Batches.whereTime(rows, present).select(swapped));
                    }
                });
            }
        };
    }

    @Override
    public void apply(Batch changes) {
        IntStream.range(0, changes.size()).forEach(row -> late.applied(changes, row));
        emit(changes);
        keep(changes, keepsAll);
    }

    @Override
    public void truncate(Version version) {
        removeBefore(version, rows -> emit(rows.negated()));
    }

    @Override
    public void rewrite(Rewrite rewrite) {
        lasting.rewrite(rewrite::apply);
        expiring.rewrite(rewrite::apply);
    }

    @Override
    public long oldest() {
        return expiring.first();
    }

    @Override
    public void expire(long through) {
        expiring.take(through, rows -> emit(rows.select(swapped).negated()));
    }

    @Override
    public void flush() {}

    @Override
    public void clear() {
        lasting.clear();
        expiring.clear();
    }

    private void removeBefore(Version version, Consumer<Batch> removed) {
        lasting.rewrite(rows -> remaining(rows, version, removed));
        expiring.rewrite(
                rows -> remaining(rows.select(swapped), version, removed).select(swapped));
    }

    private Batch remaining(Batch rows, Version version, Consumer<Batch> removed) {
        removed.accept(versions.whereBefore(rows, version, true));
        return versions.whereBefore(rows, version, false);
    }

    private void keep(Batch rows, boolean evenIfLasting) {
        if (expires) {
            expiring.add(
                    Batches.whereTime(rows, time -> time != Snapshots.INITIAL).select(swapped));
        }
        if (evenIfLasting) {
            lasting.add(expires ? Batches.whereTime(rows, time -> time == Snapshots.INITIAL) : rows);
        }
    }

    private void emit(Batch rows) {
        if (!rows.isEmpty()) {
            out.accept(rows.select(output));
        }
    }
}
