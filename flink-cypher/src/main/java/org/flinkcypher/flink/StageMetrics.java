package org.flinkcypher.flink;

import java.util.List;
import org.apache.flink.metrics.MetricGroup;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.StageFigures;

/** Registers the metrics of a stage's steps, and their sums for each query. */
final class StageMetrics {
    private StageMetrics() {}

    static void register(MetricGroup operator, StageFigures figures) {
        Dataflow dataflow = figures.dataflow();
        for (int step : figures.steps()) {
            MetricGroup group = operator.addGroup(
                    "step", step + "-" + dataflow.labels().get(step).name());
            group.counter("stepRowsOut", new CounterView(() -> figures.profile().rows(step)));
            group.counter("stepTimeMs", new CounterView(() -> figures.millis(List.of(step))));
            group.gauge("stepStateBytes", () -> figures.stateBytes(List.of(step)));
        }
        for (int query = 0; query < dataflow.results().size(); query++) {
            List<Integer> steps = figures.stepsOf(query);
            if (!steps.isEmpty()) {
                MetricGroup group =
                        ofQuery(operator, dataflow.results().get(query).name());
                group.counter("queryTimeMs", new CounterView(() -> figures.millis(steps)));
                group.gauge("queryStateBytes", () -> figures.stateBytes(steps));
            }
        }
    }

    static MetricGroup ofQuery(MetricGroup operator, String query) {
        return operator.addGroup("query", query);
    }
}
