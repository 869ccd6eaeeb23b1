package org.flinkcypher.state.table;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.csr.Csr;

/**
 * The stored rows of a table, as a CSR in which each has weight 1. An update retracts the old row and adds the new.
 *
 * <p>Without key columns the CSR's key is the routing key. With them it is a key of the same shard that depends on the
 * whole of the row's key, and the routing key is stored as a last column.
 */
public final class ColdRows {
    /** Stands for a mutable object that is not encoded. */
    static final byte MUTABLE = Column.DECIMAL + 1;

    private static final long SHARD_BITS = 0xFFFF_FFFF_0000_0000L;

    private record Changes(long[] keys, Batch rows) {}

    final Csr csr;
    final ObjectCodec mutableCodec;

    private final Csr.Cursor cursor;
    private final int keyWidth;
    private final int fields;
    private final LongArrayList changedKeys = new LongArrayList(0);
    private final BatchBuilder changedRows;
    private List<Changes> changes = new ArrayList<>();

    /** The CSR must have the {@link #width} and the {@link #codec} that are given here. */
    public ColdRows(Csr csr, int keyWidth, ObjectCodec mutableCodec) {
        this.csr = csr;
        this.keyWidth = keyWidth;
        this.mutableCodec = mutableCodec;
        fields = csr.width() - (keyWidth == 0 ? 0 : 1);
        cursor = csr.cursor();
        changedRows = new BatchBuilder(csr.width());
    }

    public static int width(int keyWidth, int cellCount) {
        return keyWidth + cellCount + (keyWidth == 0 ? 0 : 1);
    }

    public static ObjectCodec codec(ObjectCodec values) {
        return new EncodedState.Codec(values);
    }

    boolean isEmpty() {
        return csr.totalWeight() == 0;
    }

    void lookAhead(long[] keys, int index, int count) {
        if (keyWidth == 0) {
            cursor.lookAhead(keys, null, index, count);
        }
    }

    /** Whether the row is stored. If so, it is row {@link #foundRow} of {@link #foundColumns}. */
    boolean find(int hash, long key, Column[] keyColumns, int row) {
        cursor.seek(csrKey(hash, key));
        while (cursor.next()) {
            Column[] columns = cursor.columns();
            boolean same = routingKey(key, columns, cursor.row()) == key;
            for (int c = 0; same && c < keyWidth; c++) {
                same = columns[c].same(cursor.row(), keyColumns[c], row);
            }
            if (same) {
                return true;
            }
        }
        return false;
    }

    Column[] foundColumns() {
        return cursor.columns();
    }

    int foundRow() {
        return cursor.row();
    }

    long routingKey(long csrKey, Column[] columns, int row) {
        return keyWidth == 0 ? csrKey : columns[fields].bits(row);
    }

    /** Notes that a row comes or goes. It is not seen until {@link #applyChanges}. */
    void record(HotRows hot, int number, long weight) {
        for (int field = 0; field < fields; field++) {
            Column column = changedRows.column(field);
            byte tag = hot.tag(number, field);
            Object object = hot.object(number, field);
            if (tag == MUTABLE && object != null) {
                column.add(EncodedState.of(object, mutableCodec));
            } else {
                column.addTagged(tag, hot.bits(number, field), object);
            }
        }
        if (keyWidth > 0) {
            changedRows.column(fields).addLong(hot.key(number));
        }
        changedRows.endRow(weight);
        changedKeys.add(csrKey(keyWidth == 0 ? 0 : hot.hashOf(number), hot.key(number)));
        if (changedRows.isFull()) {
            endBatch();
        }
    }

    void applyChanges() {
        if (!changedRows.isEmpty()) {
            endBatch();
        }
        // Adding may make the cache spill this table again.
        List<Changes> taken = changes;
        changes = new ArrayList<>();
        while (!taken.isEmpty()) {
            Changes last = taken.remove(taken.size() - 1);
            csr.add(last.keys(), last.rows());
        }
        csr.settle();
    }

    void clear() {
        endBatch();
        changes.clear();
        csr.clear();
    }

    private void endBatch() {
        changes.add(new Changes(changedKeys.toArray(), changedRows.build()));
        changedKeys.clear();
    }

    private long csrKey(int hash, long key) {
        return keyWidth == 0 ? key : Shards.keyAt((Shards.position(key) & SHARD_BITS) | Integer.toUnsignedLong(hash));
    }
}
