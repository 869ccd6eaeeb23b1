package org.flinkcypher.graph.change;

import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;

/** Collects the hashed node ids that a source uses, leaving out those that it has claimed lately. */
final class Claims {
    private static final int REMEMBERED = 1 << 14;

    private final BatchBuilder rows = new BatchBuilder(ChangeBatch.CLAIM_WIDTH);
    private long[] recent = {};

    void add(KeySlot node, long until) {
        if (node.check == 0) {
            return;
        }
        if (recent.length == 0) {
            recent = new long[REMEMBERED * ChangeBatch.CLAIM_WIDTH];
        }
        int at = (int) (node.id & (REMEMBERED - 1)) * ChangeBatch.CLAIM_WIDTH;
        if (recent[at] == node.id && recent[at + 1] == node.check && recent[at + 2] >= until) {
            return;
        }
        recent[at] = node.id;
        recent[at + 1] = node.check;
        recent[at + 2] = until;
        for (int c = 0; c < ChangeBatch.CLAIM_WIDTH; c++) {
            rows.column(c).addLong(recent[at + c]);
        }
        rows.endRow(1);
    }

    Batch build() {
        return rows.isEmpty() ? ChangeBatch.NO_CLAIMS : rows.build();
    }
}
