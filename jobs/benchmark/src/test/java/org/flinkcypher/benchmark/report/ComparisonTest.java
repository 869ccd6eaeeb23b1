package org.flinkcypher.benchmark.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
    @Test
    void comparesTheLatestBuildAndLeavesFailuresOutOfTheMean(@TempDir Path folder) throws IOException {
        Results results = new Results(folder);
        for (Sample sample : List.of(
                new Sample("a", "peer", Unit.SECONDS, 1, "", "small", "new"),
                new Sample("a", Sample.OURS, Unit.SECONDS, 99, "", "full", "old"),
                new Sample("a", "peer", Unit.SECONDS, 16, "", "full", "old"),
                new Sample("a", Sample.OURS, Unit.SECONDS, 1, "", "full", "new"),
                new Sample("a", Sample.OURS, Unit.SECONDS, 3, "", "full", "new"),
                new Sample("b", Sample.OURS, Unit.CHANGES_A_SECOND, 1000, "", "full", "new"),
                new Sample("b", "peer", Unit.CHANGES_A_SECOND, 2000, "", "full", "new"),
                new Sample("c", Sample.OURS, Unit.SECONDS, 1, "", "full", "new"),
                new Sample("c", "peer", Unit.TIMES, 0, "out of memory", "full", "new"))) {
            results.add("suite", sample);
        }
        assertThat(new Comparison("suite", "", results.current("suite")).markdown())
                .contains(
                        "| a | 2 s (1–3, 2 runs) | 16 s (1 run) | 8× |",
                        "| b | 1,000 changes/s (1 run) | 2,000 changes/s (1 run) | 0.5× |",
                        "| c | 1 s (1 run) | out of memory |  |",
                        "**2×** of 2");
    }
}
