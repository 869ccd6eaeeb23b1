package org.flinkcypher.value;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.stream.IntStream;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.column.Hashes;
import org.flinkcypher.state.csr.RowOrder;
import org.jspecify.annotations.Nullable;

/**
 * A few weighted rows that travel as one value, such as a node's neighbours. No query can see one.
 *
 * @param batch holds them from one row up to another, and mostly those of other such values too
 */
public record RowsValue(Batch batch, int from, int to) implements Footprint {

    public int size() {
        return to - from;
    }

    /** As {@link Column#add}, which would first have to find out what kind of value this is. */
    public void addTo(Column column) {
        column.addTagged(Column.OBJECT, Hashes.ofHashCode(hashCode()), this);
    }

    @Override
    public long retainedBytes() {
        return 24 + (batch.width() + 1L) * Long.BYTES * size();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowsValue rows
                && size() == rows.size()
                && batch.width() == rows.batch.width()
                && IntStream.range(0, size())
                        .allMatch(row -> batch.weight(from + row) == rows.batch.weight(rows.from + row)
                                && RowOrder.same(batch.columns(), from + row, rows.batch.columns(), rows.from + row));
    }

    @Override
    public int hashCode() {
        return Long.hashCode(batch.column(0).bits(from) * 31 + batch.column(0).bits(to - 1) + size());
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(batch.width());
        out.writeInt(size());
        for (int row = from; row < to; row++) {
            out.writeLong(batch.weight(row));
            for (Column column : batch.columns()) {
                out.writeByte(column.tag(row));
                out.writeLong(column.bits(row));
                if (column.tag(row) == Column.OBJECT) {
                    ValueCodec.INSTANCE.writeNullable(column.object(row), out);
                }
            }
        }
    }

    static RowsValue read(DataInput in) throws IOException {
        BatchBuilder rows = new BatchBuilder(in.readInt());
        int size = in.readInt();
        while (rows.size() < size) {
            long weight = in.readLong();
            for (int c = 0; c < rows.width(); c++) {
                byte tag = in.readByte();
                rows.column(c)
                        .addTagged(
                                tag, in.readLong(), tag == Column.OBJECT ? ValueCodec.INSTANCE.readNullable(in) : null);
            }
            rows.endRow(weight);
        }
        return new RowsValue(rows.build(), 0, size);
    }
}
