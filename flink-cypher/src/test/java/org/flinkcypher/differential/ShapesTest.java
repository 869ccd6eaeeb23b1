package org.flinkcypher.differential;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.flinkcypher.testing.Scenario;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The shapes that have operators or rewrites of their own. {@code -DshapeSeeds=N} and {@code -DspliceSeeds=N} try more. */
class ShapesTest {
    private static final long SEEDS = Long.getLong("shapeSeeds", 5);

    @TestFactory
    Stream<DynamicTest> eachAgreesWithTheNaiveEvaluator() throws IOException {
        return Templates.ofShapes().entrySet().stream()
                .map(shape -> DynamicTest.dynamicTest(
                        shape.getKey(),
                        () -> Faults.requireNone(
                                shape.getValue().stream().flatMap(template -> Templates.scenarios(template, SEEDS)))));
    }

    @Test
    void soDoTheirCombinations() throws IOException {
        List<String> templates =
                Templates.ofShapes().values().stream().flatMap(List::stream).toList();
        long first = Long.getLong("firstSeed", 0);
        Faults.requireNone(LongStream.range(first, first + Long.getLong("spliceSeeds", 100))
                .boxed()
                .flatMap(seed -> Scenario.random(seed, Splices.query(templates, seed)).stream()));
    }
}
