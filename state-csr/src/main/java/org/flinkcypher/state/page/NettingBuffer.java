package org.flinkcypher.state.page;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Netting;
import org.jspecify.annotations.Nullable;

/** Sums the weights of identical rows: in a hash table while the memory budget allows, and beyond that in state. */
public final class NettingBuffer {
    private final Supplier<RowBuffer> storage;
    private final Function<Batch, long[]> routing;
    private final Netting netting;
    private final HeapClaim claim;
    private @Nullable RowBuffer stored;

    /**
     * @param name of the state, asked for only if it is needed
     * @param routing gives keys that belong to this subtask, and the same for identical rows
     */
    public NettingBuffer(StateSpace state, Supplier<String> name, int width, Function<Batch, long[]> routing) {
        this.routing = routing;
        storage = () -> new RowBuffer(state, name.get(), width);
        netting = new Netting(width);
        claim = new HeapClaim(state, name);
    }

    /** Goes on with the rows that were spilled under this name, and says whether a checkpoint had any. */
    public boolean restore() {
        stored = storage.get();
        return !stored.isEmpty();
    }

    public void add(Batch rows) {
        int before = netting.size();
        netting.add(rows);
        if (claim.isBounded()) {
            claim.add((netting.size() - before) * HeapClaim.bytesPerNettedRow(rows));
            if (claim.mustSpill()) {
                spill();
            }
        }
    }

    /** Moves all rows into state, where a checkpoint finds them. */
    public void spill() {
        if (netting.size() > 0) {
            RowBuffer target = stored != null ? stored : storage.get();
            stored = target;
            netting.drain(rows -> {
                target.add(routing.apply(rows), rows);
                target.spill();
            });
            claim.release();
        }
    }

    /** Hands over the rows whose weight is not zero, and starts afresh. */
    public void drain(Consumer<Batch> consumer) {
        RowBuffer spilled = stored;
        if (spilled == null || spilled.isEmpty()) {
            netting.drain(consumer);
            claim.release();
        } else {
            spill();
            spilled.drain((keys, rows) -> consumer.accept(rows));
        }
    }
}
