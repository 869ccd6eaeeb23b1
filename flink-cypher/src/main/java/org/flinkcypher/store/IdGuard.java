package org.flinkcypher.store;

import org.flinkcypher.error.IdCollisionException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.table.RowTable;

/** Holds the check of each hashed node id in use, as a key or an endpoint, and fails where one id has two. */
final class IdGuard {
    private static final int CHECK_CELL = 0;
    private static final int UNTIL_CELL = 1;

    private final RowTable claimed;
    private final TimeQueue releases;

    IdGuard(Storage storage) {
        claimed = storage.tables().table("claims", 0, 2);
        releases = new TimeQueue(storage, "releases", 1);
    }

    void add(Batch claims, String table) {
        if (claims.isEmpty()) {
            return;
        }
        BatchBuilder extended = new BatchBuilder(2);
        for (int i = 0; i < claims.size(); i++) {
            claimed.lookAhead(claims.column(0).bits(), i, claims.size());
            long id = claims.column(0).bits(i);
            long check = claims.column(1).bits(i);
            long until = claims.column(2).bits(i);
            RowTable.Row row = claimed.findOrInsert(id);
            if (!row.isNew() && row.getLong(CHECK_CELL) != check) {
                throw new IdCollisionException("A node key in " + table + " and another node key");
            }
            if (row.isNew() || row.getLong(UNTIL_CELL) < until) {
                row.setLong(CHECK_CELL, check);
                row.setLong(UNTIL_CELL, until);
                if (until != Snapshots.NEVER) {
                    extended.column(0).addLong(until);
                    extended.column(1).addLong(id);
                    extended.endRow(1);
                }
            }
        }
        releases.add(extended.build());
    }

    void release(long through) {
        releases.take(through, due -> {
            for (int i = 0; i < due.size(); i++) {
                RowTable.Row row = claimed.find(due.column(1).bits(i));
                if (row != null && row.getLong(UNTIL_CELL) <= through) {
                    row.remove();
                }
            }
        });
    }

    void clear() {
        claimed.clear();
        releases.clear();
    }
}
