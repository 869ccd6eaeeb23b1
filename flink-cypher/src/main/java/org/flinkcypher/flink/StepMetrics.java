package org.flinkcypher.flink;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.metrics.MetricGroup;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.worker.PlanFigures;

/** Registers the metrics of a plan's steps, and their sums for each query. */
final class StepMetrics {
    private StepMetrics() {}

    static void register(MetricGroup operator, PlanFigures figures) {
        Dataflow dataflow = figures.dataflow();
        for (int step : IntStream.range(0, dataflow.steps().size()).toArray()) {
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
