package org.flinkcypher.state.table;

import java.util.List;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrStorage;

/**
 * What a store holds under a table's name: its pages or, in a savepoint of release 0.1.0, a CSR of its key columns and
 * cells. With key columns, the routing key was a last column of that.
 */
public final class ColdRows {
    private final Csr formatOne;
    private final int keyWidth;
    private final ObjectCodec mutableCodec;

    /** The CSR must have the {@link #width} and the {@link #codec} that are given here. */
    public ColdRows(Csr formatOne, int keyWidth, ObjectCodec mutableCodec) {
        this.formatOne = formatOne;
        this.keyWidth = keyWidth;
        this.mutableCodec = mutableCodec;
    }

    public static int width(int keyWidth, int cellCount) {
        return keyWidth + cellCount + (keyWidth == 0 ? 0 : 1);
    }

    public static ObjectCodec codec(ObjectCodec values) {
        return new EncodedState.Codec(values, values);
    }

    TableStorage storage() {
        CsrStorage place = formatOne.storage();
        return new TableStorage(place.store(), place.name(), (EncodedState.Codec) place.objects(), mutableCodec);
    }

    List<CsrStorage.Header> headers() {
        return formatOne.storage().claimTablePages();
    }

    void moveFormatOneRows(int cellCount, RowTable table) {
        for (int shard = 0; shard < formatOne.shardCount(); shard++) {
            formatOne.scan(shard, (keys, rows) -> {
                Column[] columns = rows.columns();
                for (int i = 0; i < rows.size(); i++) {
                    long key = keyWidth == 0 ? keys[i] : columns[keyWidth + cellCount].bits(i);
                    RowTable.Row row = table.findOrInsert(key, columns, i);
                    for (int cell = 0; cell < cellCount; cell++) {
                        row.setFrom(cell, columns[keyWidth + cell], i);
                    }
                }
            });
            formatOne.clear(shard);
        }
        formatOne.discard();
    }
}
