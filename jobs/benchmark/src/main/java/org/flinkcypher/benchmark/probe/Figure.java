package org.flinkcypher.benchmark.probe;

import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.report.Unit;

/** A line of a probe's output. */
public record Figure(String row, Unit unit, double value) {
    void print() {
        System.out.println(Answer.JSON.valueToTree(this).toString());
    }
}
