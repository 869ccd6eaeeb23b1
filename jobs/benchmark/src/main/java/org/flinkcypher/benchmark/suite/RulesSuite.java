package org.flinkcypher.benchmark.suite;

import org.flinkcypher.benchmark.data.Payments;
import org.flinkcypher.benchmark.data.Rules;
import org.flinkcypher.benchmark.report.Unit;

/** The rate of changes of one job with many queries. */
record RulesSuite() implements Suite {
    @Override
    public String target() {
        return "100 rules on the payments graph in one `watch`, 1,000 changes a snapshot. Target: 5× release 0.1.0.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Payments payments = bench.payments();
        Rules rules = Rules.on(payments);
        return () -> bench.measureProducts(
                "100 rules",
                Unit.CHANGES_A_SECOND,
                launcher -> Watches.onHeap(launcher)
                        .withEvery(Payments.EVERY)
                        .time(payments.replay(), rules.arguments(), rules.initialAnswer(), rules.finalAnswer())
                        .changesASecond());
    }
}
