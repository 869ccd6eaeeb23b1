package org.flinkcypher.differential;

import java.util.stream.LongStream;
import org.flinkcypher.testing.RecordedCases;
import org.flinkcypher.testing.Scenario;
import org.junit.jupiter.api.Test;

/** {@code -DquerySeeds=N} runs more random scenarios, and {@code -DfirstSeed=N} starts elsewhere. */
class DifferentialTest {
    @Test
    void randomQueriesAgreeWithTheNaiveEvaluator() {
        long first = Long.getLong("firstSeed", 0);

        Faults.requireNone(
                LongStream.range(first, first + Long.getLong("querySeeds", 150)).mapToObj(Scenario::random));
    }

    @Test
    void recordedQueriesAgreeWithNeo4j() {
        Faults.requireNone(RecordedCases.all().stream());
    }
}
