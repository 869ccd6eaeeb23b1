package org.flinkcypher.store;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;

/** A table without a key. Its rows are kept, in order of time, only to be expired, truncated or replayed. */
final class GrowingContents implements Contents {
    private final int[] output;
    private final boolean expires;
    private final boolean keepsAll;
    private final Consumer<Batch> out;
    private final TimeQueue lasting;
    private final TimeQueue expiring;

    GrowingContents(TableSpec table, Layout layout, boolean keepsAll, Storage storage, Consumer<Batch> out) {
        this.keepsAll = keepsAll;
        this.out = out;
        output = layout.output();
        expires = table.settings().expires();
        lasting = new TimeQueue(storage, "lasting/" + table.name(), Chunks.NO_ID);
        expiring = new TimeQueue(storage, "expiring/" + table.name(), Chunks.NO_ID);
    }

    @Override
    public void load(Batch changes) {
        keep(changes, true);
    }

    @Override
    public void finishLoad(Version truncated) {
        if (!truncated.equals(Version.LEAST)) {
            lasting.filter(rows -> Batches.whereBefore(rows, truncated, false));
            expiring.filter(rows -> Batches.whereBefore(rows, truncated, false));
        }
    }

    @Override
    public void replay(LongPredicate present) {
        lasting.scan(this::emit);
        expiring.scan(rows -> emit(Batches.whereTime(rows, present)));
        if (!keepsAll) {
            lasting.clear();
        }
    }

    @Override
    public void apply(Batch changes) {
        emit(changes);
        keep(changes, keepsAll);
    }

    @Override
    public void truncate(Version version) {
        for (TimeQueue queue : List.of(lasting, expiring)) {
            queue.filter(rows -> {
                emit(Batches.whereBefore(rows, version, true).negated());
                return Batches.whereBefore(rows, version, false);
            });
        }
    }

    @Override
    public long oldest() {
        return expiring.first();
    }

    @Override
    public void expire(long through) {
        expiring.take(through, rows -> emit(rows.negated()));
    }

    @Override
    public void flush() {}

    @Override
    public List<Spillable> buffers() {
        return List.of(lasting, expiring);
    }

    @Override
    public void clear() {
        buffers().forEach(Spillable::clear);
    }

    private void keep(Batch rows, boolean evenIfLasting) {
        if (expires) {
            expiring.add(Batches.whereTime(rows, time -> time != Snapshots.INITIAL));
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
