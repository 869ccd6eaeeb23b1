package org.flinkcypher.state.packed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.flinkcypher.state.TestValues;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.junit.jupiter.api.Test;

class StoredBatchesTest {
    @Test
    void batchesOfEveryRangeAndTypeComeBackAsTheyWere() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            StoredBatches writer = new StoredBatches(TestValues.CODEC);
            StoredBatches reader = new StoredBatches(TestValues.CODEC);
            int width = random.nextInt(6);
            long[] bases = random.longs(1 + random.nextInt(20)).toArray();
            for (int shift = Long.SIZE - 1; shift >= 0; shift -= 1 + random.nextInt(20)) {
                BatchBuilder builder = new BatchBuilder(width);
                for (int row = random.nextInt(100); row >= 0; row--) {
                    List<Object> values = new ArrayList<>();
                    for (int c = 0; c < width; c++) {
                        long base = bases[random.nextInt(c == 0 ? bases.length : 1)];
                        values.add(c == 2 ? TestValues.any(random, 9) : (Object) (base + (random.nextLong() >> shift)));
                    }
                    builder.addValues(values, random.nextLong() >> shift);
                }
                Batch batch = builder.build();
                assertThat(reader.decode(writer.encode(batch)))
                        .as("seed %d", seed)
                        .hasToString(batch.toString());
            }
        }
    }

    @Test
    void readsEachStoredFormat() {
        String formatOne = "00000002" + "00000002" + "010000000000000001"
                + "02" + "00" + "0700000000000000" + "0801000000000000"
                + "ff" + "00" + "0100000000000000" + "0000000000000000" + "01" + "00";
        String formatTwo = "02" + "00000002" + "00000002"
                + "021001" + "020000000000000000" + "0700" + "0801"
                + "010602" + "010000000000000000" + "000000000000000000" + "01" + "40"
                + "000001" + "020000000000000001";
        for (String hex : List.of(formatOne, formatTwo)) {
            assertThat(decode(hex)).hasToString("1 [7, true]\n1 [264, null]\n");
        }
        assertThatIllegalStateException().isThrownBy(() -> decode("03")).withMessageContaining("format 3");
    }

    private static Batch decode(String hex) {
        return new StoredBatches(TestValues.CODEC).decode(HexFormat.of().parseHex(hex));
    }
}
