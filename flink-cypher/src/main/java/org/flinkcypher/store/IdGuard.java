package org.flinkcypher.store;

import org.flinkcypher.error.IdCollisionException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.table.RowTable;

/**
 * Holds the check of each hashed node id in use, as a key or an endpoint, and fails where one id has two. A node's row holds
 * its id for as long as the row is stored. Relationships lie in other subtasks, so they claim their endpoints until a time.
 */
final class IdGuard {
    private static final int CHECK_CELL = 0;
    private static final int UNTIL_CELL = 1;

    /** Every check has this bit. It is cleared in the stored one while a node's row holds the id. */
    private static final long NOT_HELD = 1;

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
            RowTable.Row row = verified(id, check, table);
            if (row.getLong(UNTIL_CELL) < until) {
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

    /** Call it for each of a batch of changes to nodes in turn. */
    void hold(Batch changes, int i, String table) {
        long check = changes.column(ChangeBatch.CHECK).bits(i);
        if (check != 0) {
            long[] ids = changes.column(ChangeBatch.ID).bits();
            claimed.lookAhead(ids, i, changes.size());
            RowTable.Row row = verified(ids[i], check, table);
            if ((row.getLong(CHECK_CELL) & NOT_HELD) != 0) {
                row.setLong(CHECK_CELL, check & ~NOT_HELD);
            }
        }
    }

    /** Takes the id of a node whose row is gone. */
    void letGo(long id) {
        RowTable.Row row = claimed.find(id);
        if (row != null) {
            row.setLong(CHECK_CELL, row.getLong(CHECK_CELL) | NOT_HELD);
            removeIfUnused(row);
        }
    }

    void release(long through) {
        releases.take(through, due -> {
            for (int i = 0; i < due.size(); i++) {
                RowTable.Row row = claimed.find(due.column(1).bits(i));
                if (row != null && row.getLong(UNTIL_CELL) <= through) {
                    row.setLong(UNTIL_CELL, Snapshots.INITIAL);
                    removeIfUnused(row);
                }
            }
        });
    }

    void clear() {
        claimed.clear();
        releases.clear();
    }

    private RowTable.Row verified(long id, long check, String table) {
        RowTable.Row row = claimed.findOrInsert(id);
        if (row.isNew()) {
            row.setLong(CHECK_CELL, check);
            row.setLong(UNTIL_CELL, Snapshots.INITIAL);
        } else if ((row.getLong(CHECK_CELL) | NOT_HELD) != check) {
            throw new IdCollisionException("A node key in " + table + " and another node key");
        }
        return row;
    }

    private static void removeIfUnused(RowTable.Row row) {
        if ((row.getLong(CHECK_CELL) & NOT_HELD) != 0 && row.getLong(UNTIL_CELL) == Snapshots.INITIAL) {
            row.remove();
        }
    }
}
