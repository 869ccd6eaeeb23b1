package org.flinkcypher.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.junit.jupiter.api.Test;

class TimeQueueTest {
    private static final Shards SHARDS = new Shards(2);

    private static TimeQueue queueOn(Shelf shelf) {
        return new TimeQueue(new Storage(SHARDS, StateSpace.inMemory(), shelf, 0), "queue", ChangeBatch.ID);
    }

    @Test
    void noRowIsLostWhereAChunksFirstRowHasMovedToAnotherSubtask() {
        Shelf both = new MemoryShelf(0, 2);
        TimeQueue before = queueOn(both);
        BatchBuilder rows = new BatchBuilder(ChangeBatch.ID + 1);
        for (long offset = 0; offset < Batch.MAX_ROWS; offset++) {
            rows.addValues(List.of(offset == 0 ? 4L : 5L, 0L, offset, SHARDS.keyIn(0)), 1);
        }
        before.add(rows.build());
        before.spill();
        rows.addValues(List.of(5L, 1L, 0L, SHARDS.keyIn(1)), 1);
        rows.addValues(List.of(9L, 1L, 1L, SHARDS.keyIn(0)), 1);
        before.add(rows.build());
        before.spill();
        Shelf first = new MemoryShelf(0, 1);
        both.restoredLabels().forEach(label -> first.put(0, label, both.get(0, label)));

        List<Batch> taken = new ArrayList<>();
        TimeQueue after = queueOn(first);
        after.takeInVersionOrder(5, taken::add);

        assertThat(Batch.concat(taken).size()).isEqualTo(Batch.MAX_ROWS);
        assertThat(after.first()).isEqualTo(9);
    }
}
