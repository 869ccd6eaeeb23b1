package org.flinkcypher.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.operator.aggregate.ExternalSort;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.page.HeapClaim;
import org.flinkcypher.state.page.RowBuffer;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.value.ValueCodec;
import org.jspecify.annotations.Nullable;

/**
 * Rows that an output holds until their snapshot ends, and so never at a checkpoint. A few stay on the heap. Many go to a
 * {@link ScratchSpace}, which takes a share of the memory budget only for as long as they are there.
 */
public final class HeldRows implements AutoCloseable {
    private static final long FEW_BYTES = 512 << 10;

    private final List<SortColumn> order;
    private final Path scratchFolder;
    private final List<Batch> few = new ArrayList<>();
    private long bytes;
    private @Nullable Many many;

    private record Many(ScratchSpace space, Consumer<Batch> add, Consumer<Consumer<Batch>> drain) {}

    /** @param order empty if the rows may come back in any order, and identical ones netted */
    public HeldRows(List<SortColumn> order, Path scratchFolder) {
        this.order = order;
        this.scratchFolder = scratchFolder;
    }

    public boolean isEmpty() {
        return many == null && few.isEmpty();
    }

    public void add(Batch rows) {
        if (many != null) {
            many.add().accept(rows);
        } else if (!rows.isEmpty()) {
            few.add(rows);
            bytes += rows.size() * HeapClaim.bytesPerRow(rows);
            if (bytes > FEW_BYTES) {
                many = open(rows.width());
                few.forEach(many.add());
                few.clear();
            }
        }
    }

    /** Hands over all rows, and starts afresh. */
    public void drain(Consumer<Batch> consumer) {
        if (many != null) {
            many.drain().accept(consumer);
        } else if (order.isEmpty()) {
            few.forEach(consumer);
        } else if (!few.isEmpty()) {
            ExternalSort sort = sortIn(StateSpace.inMemory(), few.get(0).width());
            few.forEach(sort::add);
            sort.drain(consumer);
        }
        close();
    }

    /** Forgets all rows. */
    @Override
    public void close() {
        if (many != null) {
            many.space().close();
            many = null;
        }
        few.clear();
        bytes = 0;
    }

    private Many open(int width) {
        ScratchSpace space = new ScratchSpace(scratchFolder, ValueCodec.INSTANCE);
        if (!order.isEmpty()) {
            ExternalSort sort = sortIn(space, width);
            return new Many(space, sort::add, sort::drain);
        }
        RowBuffer buffer = new RowBuffer(space, "rows", width);
        int[] columns = IntStream.range(0, width).toArray();
        return new Many(
                space,
                rows -> buffer.add(rows.keys(columns), rows),
                consumer -> buffer.forEach((keys, rows) -> consumer.accept(rows)));
    }

    private ExternalSort sortIn(StateSpace space, int width) {
        return new ExternalSort(width, order, space, "run", 0);
    }
}
