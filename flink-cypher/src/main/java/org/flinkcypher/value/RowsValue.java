package org.flinkcypher.value;

import com.carrotsearch.hppc.IntArrayList;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.column.Hashes;
import org.jspecify.annotations.Nullable;

/**
 * A few weighted rows that travel as one value, such as a node's neighbours. No query can see one.
 *
 * @param cells one column after another
 * @param weighted whether the last column holds the weights, which are otherwise 1
 */
public record RowsValue(int size, boolean weighted, Column cells) implements Footprint {
    /** Where a row's value stands in {@link #cells}. */
    public int cell(int column, int row) {
        return column * size + row;
    }

    public long weight(int row) {
        return weighted ? cells.bits(cells.size() - size + row) : 1;
    }

    @Override
    public long retainedBytes() {
        return 24 + cells.retainedBytes();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowsValue rows
                && size == rows.size
                && weighted == rows.weighted
                && cells.size() == rows.cells.size()
                && IntStream.range(0, cells.size()).allMatch(cell -> cells.same(cell, rows.cells, cell));
    }

    @Override
    public int hashCode() {
        return (int) Hashes.combine(cells.bits(0) + size, cells.bits(cells.size() - 1));
    }

    /** Just the rows with these numbers, which ascend. */
    public RowsValue keeping(IntArrayList rows) {
        if (rows.size() == size) {
            return this;
        }
        int[] places = new int[cells.size() / size * rows.size()];
        Arrays.setAll(places, place -> cell(place / rows.size(), rows.get(place % rows.size())));
        return new RowsValue(rows.size(), weighted, cells.gather(places, places.length));
    }

    void write(DataOutput out) throws IOException {
        boolean integers = cells.isAll(Column.INTEGER);
        out.writeInt(size);
        out.writeInt(cells.size());
        out.writeBoolean(weighted);
        out.writeBoolean(integers);
        for (int cell = 0; cell < cells.size(); cell++) {
            if (integers) {
                out.writeLong(cells.bits(cell));
            } else {
                ValueCodec.INSTANCE.writeNullable(cells.get(cell), out);
            }
        }
    }

    static RowsValue read(DataInput in) throws IOException {
        int size = in.readInt();
        int count = in.readInt();
        boolean weighted = in.readBoolean();
        if (in.readBoolean()) {
            long[] integers = new long[count];
            for (int cell = 0; cell < count; cell++) {
                integers[cell] = in.readLong();
            }
            return new RowsValue(size, weighted, Column.ofLongs(integers, count));
        }
        Column cells = new Column(count);
        while (cells.size() < count) {
            cells.add(ValueCodec.INSTANCE.readNullable(in));
        }
        return new RowsValue(size, weighted, cells);
    }
}
