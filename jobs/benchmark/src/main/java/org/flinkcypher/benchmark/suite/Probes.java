package org.flinkcypher.benchmark.suite;

import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.probe.Figure;
import org.flinkcypher.benchmark.process.Child;

/** Runs the programs that print their own figures. They check their answers themselves, and fail if one is wrong. */
final class Probes {
    private Probes() {}

    static Bench.Action run(Bench bench, String firstRow, Class<?> main, Object... arguments) {
        return () -> bench.forEachProduct(firstRow, (engine, launcher) -> {
            for (Child.Line line : launcher.java(main, arguments).output().toList()) {
                Figure figure = Answer.JSON.readValue(line.text(), Figure.class);
                bench.record(figure.row(), engine, figure.unit(), figure.value());
            }
        });
    }
}
