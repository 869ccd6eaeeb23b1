package org.flinkcypher.differential;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.flinkcypher.testing.Scenario;
import org.junit.jupiter.api.Test;

/** Queries that are pieced together from several shapes. {@code -DspliceSeeds=N} tries more. */
class SplicedShapesTest {
    @Test
    void eachAgreesWithTheNaiveEvaluator() throws IOException {
        List<String> templates =
                Templates.ofShapes().values().stream().flatMap(List::stream).toList();
        long first = Long.getLong("firstSeed", 0);
        Faults.requireNone(LongStream.range(first, first + Long.getLong("spliceSeeds", 100))
                .boxed()
                .flatMap(seed -> Scenario.random(seed, Splices.query(templates, seed)).stream()));
    }
}
