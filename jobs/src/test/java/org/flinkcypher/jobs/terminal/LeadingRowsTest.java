package org.flinkcypher.jobs.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.flinkcypher.value.Ordering;
import org.junit.jupiter.api.Test;

class LeadingRowsTest {
    @Test
    void givesTheFirstRowsWhileTheyComeAndGo() {
        Random random = new Random(1);
        TreeMap<List<Object>, Long> all = new TreeMap<>(Ordering.STRICT);
        try (LeadingRows rows = new LeadingRows(1, Ordering.STRICT::compare, 5)) {
            for (int step = 0; step < 5000; step++) {
                boolean shrinks = step % 500 > 200;
                if (!all.isEmpty() && random.nextInt(10) < (shrinks ? 9 : 1)) {
                    var gone = random.nextInt(4) > 0 ? all.pollFirstEntry() : all.pollLastEntry();
                    rows.add(gone.getKey(), -gone.getValue());
                } else {
                    List<Object> row = List.of(random.nextLong(300));
                    all.merge(row, 2L, Long::sum);
                    rows.add(row, 2);
                }
                assertThat(rows.first(3).entrySet().stream().limit(3).toList())
                        .isEqualTo(all.entrySet().stream().limit(3).toList());
            }
        }
    }
}
