package org.flinkcypher.differential;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The shapes that have operators or rewrites of their own. {@code -DshapeSeeds=N} tries more. */
class ShapesTest {
    private static final long SEEDS = Long.getLong("shapeSeeds", 6);

    @TestFactory
    Stream<DynamicTest> eachAgreesWithTheNaiveEvaluator() throws IOException {
        return Templates.ofShapes().entrySet().stream()
                .map(shape -> DynamicTest.dynamicTest(
                        shape.getKey(),
                        () -> Faults.requireNone(
                                shape.getValue().stream().flatMap(template -> Templates.scenarios(template, SEEDS)))));
    }
}
