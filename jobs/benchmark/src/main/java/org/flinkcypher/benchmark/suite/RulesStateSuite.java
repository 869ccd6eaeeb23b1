package org.flinkcypher.benchmark.suite;

import java.io.IOException;
import java.util.List;
import org.flinkcypher.benchmark.data.Payments;
import org.flinkcypher.benchmark.data.Rules;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.report.Unit;

/**
 * The state of many queries against that of their graph. A job on a tiny graph gives the weight of Flink and the JVM,
 * which is taken off both.
 */
record RulesStateSuite() implements Suite {
    @Override
    public String target() {
        return "State of 100 rules on the payments graph, and of a job with `--keep-all` that only keeps the graph."
                + " Target: at most 3×.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Payments payments = bench.payments();
        Payments tiny = Payments.smallest(bench.data());
        Rules rules = Rules.on(payments);
        return () -> bench.forEachProduct("heap, ratio", (engine, launcher) -> {
            StateSize idle = ofGraphAlone(launcher, tiny);
            StateSize graph = ofGraphAlone(launcher, payments).minus(idle);
            StateSize all = StateSize.of(
                            launcher, payments.followed(), rules.arguments(), Rules.COUNT, rules.initialAnswer())
                    .minus(idle);
            record(bench, engine, "heap", graph.heap(), all.heap());
            record(bench, engine, "savepoint", graph.savepoint(), all.savepoint());
        });
    }

    private static StateSize ofGraphAlone(Launcher launcher, Payments payments) throws Exception {
        return StateSize.of(
                launcher, payments.followed(), List.of("--keep-all", Payments.COUNT_GROUPS), 1, payments.groupCount());
    }

    private static void record(Bench bench, String engine, String place, long graph, long rules) throws IOException {
        bench.record(place + ", graph alone", engine, Unit.MEGABYTES, graph / 1e6);
        bench.record(place + ", 100 rules", engine, Unit.MEGABYTES, rules / 1e6);
        bench.record(place + ", ratio", engine, Unit.TIMES, (double) rules / graph);
    }
}
