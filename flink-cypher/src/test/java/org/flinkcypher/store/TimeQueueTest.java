package org.flinkcypher.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.junit.jupiter.api.Test;

class TimeQueueTest {
    private static final Shards SHARDS = new Shards(2);

    private static TimeQueue queueOn(BlobStore blobs) {
        return TimeQueue.ofChanges(new Storage(SHARDS, StateSpace.inMemory(), blobs, 1 << 30), "queue", ChangeBatch.ID);
    }

    @Test
    void noRowIsLostWhereAChunksFirstRowHasMovedToAnotherSubtask() {
        BlobStore both = new MemoryBlobStore(0, 2);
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
        BlobStore first = new MemoryBlobStore(0, 1);
        both.restoredLabels().forEach(label -> first.put(0, label, both.get(0, label)));

        List<Batch> taken = new ArrayList<>();
        TimeQueue after = queueOn(first);
        after.take(5, taken::add);

        assertThat(Batch.concat(taken).size()).isEqualTo(Batch.MAX_ROWS);
        assertThat(after.first()).isEqualTo(9);
    }

    @Test
    void changesOfOneTimeComeInOrderWithoutAllBeingOnTheHeap() {
        TimeQueue queue = queueOn(new MemoryBlobStore(0, 2));
        int batches = 60;
        for (long batch = 0; batch < batches; batch++) {
            BatchBuilder rows = new BatchBuilder(ChangeBatch.ID + 1);
            for (long row = 0; row < Batch.MAX_ROWS; row++) {
                rows.addValues(List.of(5L, batch % 2, batch * Batch.MAX_ROWS + row, row), 1);
            }
            queue.add(rows.build());
            if (batch % 4 == 3) {
                queue.spill();
            }
        }
        List<Long> order = new ArrayList<>();
        long[] mostBytes = {0};
        queue.take(5, rows -> {
            mostBytes[0] = Math.max(mostBytes[0], queue.bytesOnHeap());
            for (int row = 0; row < rows.size(); row++) {
                order.add(rows.column(ChangeBatch.ORIGIN).bits(row) << 32
                        | rows.column(ChangeBatch.OFFSET).bits(row));
            }
        });
        assertThat(order).hasSize(batches * Batch.MAX_ROWS).isSorted();
        assertThat(mostBytes[0]).isLessThan(order.size() * 40L / 4);
    }

    @Test
    void manyChunksThatOverlapInTimeAreMergedWithinTheBudget() {
        long budget = 1 << 16;
        Storage storage = new Storage(SHARDS, StateSpace.inMemory(), new MemoryBlobStore(0, 2), budget);
        TimeQueue queue = new TimeQueue(storage, "queue", 1);
        int chunks = 100;
        for (long chunk = 0; chunk < chunks; chunk++) {
            BatchBuilder rows = new BatchBuilder(2);
            for (long row = 0; row < 1000; row++) {
                rows.addValues(List.of(row * chunks + chunk, row), 1);
            }
            queue.add(rows.build());
            queue.spill();
        }
        List<Long> times = new ArrayList<>();
        queue.take(Long.MAX_VALUE, rows -> {
            assertThat(storage.waitingBytes()).isLessThan(chunks * 1000L * 24 / 2);
            IntStream.range(0, rows.size())
                    .forEach(row -> times.add(rows.column(0).bits(row)));
        });
        assertThat(times).isEqualTo(LongStream.range(0, chunks * 1000L).boxed().toList());
        assertThat(storage.waitingBytes()).isZero();
    }
}
