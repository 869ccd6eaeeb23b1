package org.flinkcypher.benchmark.suite;

import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.probe.Figure;
import org.flinkcypher.benchmark.process.Child;
import org.flinkcypher.benchmark.report.Sample;

/** Runs the programs that print their own figures. They check their answers themselves, and fail if one is wrong. */
final class Probes {
    private Probes() {}

    static Bench.Action run(Bench bench, String firstRow, Class<?> main, Object... arguments) {
        return () -> bench.attempt(firstRow, Sample.OURS, () -> {
            for (Child.Line line : bench.launcher().java(main, arguments).output()) {
                Figure figure = Answer.JSON.readValue(line.text(), Figure.class);
                bench.record(figure.row(), Sample.OURS, figure.unit(), figure.value());
            }
        });
    }
}
