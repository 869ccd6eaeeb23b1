package org.flinkcypher.state.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.flinkcypher.state.TestValues;
import org.junit.jupiter.api.Test;

class InterleavedRowsTest {
    /** Where a distance from the first value outgrows a cell, or wraps around. */
    private static final long[] EDGES = {
        0, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, -(1L << 32), Long.MAX_VALUE, Long.MIN_VALUE
    };

    @Test
    void rowsStaySortedAndWholeWhileTheirLayoutWidens() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            int width = random.nextInt(4);
            List<Batch> expected = new ArrayList<>();
            InterleavedRows rows = new InterleavedRows(anyRow(random, width, 0));
            for (int size = 0; size < 30; size++) {
                Batch added = anyRow(random, width, size);
                rows.resize(size + 2);
                rows.stage(added.columns(), 0);
                int place = rows.find(1, size + 1);
                assertThat(place - 1L)
                        .as("seed %d", seed)
                        .isEqualTo(expected.stream()
                                .filter(row -> Arrays.compare(bitsOf(row), bitsOf(added)) < 0)
                                .count());
                rows.move(place, place + 1, size + 1 - place);
                rows.move(InterleavedRows.STAGED, place, 1);
                rows.setWeight(place, added.weight(0));
                expected.add(place - 1, added);
            }
            InterleavedRows copy = rows.copy();
            rows.move(2, 1, 29);
            rows.dropObjects(1, 31);
            Batch held = new Batch(copy.columns(), new long[0], copy.capacity());
            for (int row = 0; row < expected.size(); row++) {
                assertThat(held.row(row + 1))
                        .as("seed %d", seed)
                        .isEqualTo(expected.get(row).row(0));
                assertThat(copy.weight(row + 1)).isEqualTo(expected.get(row).weight(0));
            }
        }
    }

    @Test
    void aConstantTakesNoRoomAndCloseValuesHalf() {
        BatchBuilder like = new BatchBuilder(3);
        like.addValues(List.of(7L, 1L << 50, 0L), 1);
        like.addValues(List.of(7L, (1L << 50) - 9, Long.MAX_VALUE), 1);
        InterleavedRows rows = new InterleavedRows(like.build());
        rows.resize(10_000);
        assertThat(rows.retainedBytes() / 10_000).isEqualTo(Integer.BYTES + Long.BYTES);
        assertThat(rows.weights()).isNull();
    }

    /** Later rows stray further from the first. */
    private static Batch anyRow(Random random, int width, int number) {
        BatchBuilder row = new BatchBuilder(width);
        long near = EDGES[2 * width];
        for (int c = 0; c < width; c++) {
            int stray = random.nextInt(number + 1);
            row.column(c)
                    .add(
                            stray > 22
                                    ? TestValues.any(random, 3)
                                    : (Object)
                                            (stray < 3
                                                    ? near
                                                    : (stray < 12 ? near : EDGES[random.nextInt(EDGES.length)])
                                                            + random.nextInt(-2, 3)));
        }
        row.endRow(random.nextInt(number + 1) < 10 ? 1 : EDGES[random.nextInt(EDGES.length)]);
        return row.build();
    }

    private static long[] bitsOf(Batch row) {
        return Arrays.stream(row.columns()).mapToLong(column -> column.bits(0)).toArray();
    }
}
