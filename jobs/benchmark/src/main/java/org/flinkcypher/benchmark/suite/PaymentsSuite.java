package org.flinkcypher.benchmark.suite;

import java.util.List;
import org.flinkcypher.benchmark.data.Payments;
import org.flinkcypher.benchmark.data.Questions;
import org.flinkcypher.benchmark.process.Session;
import org.flinkcypher.benchmark.report.Unit;

/** The rate of changes of queries that meet hubs, cycles and paths, beside answering each snapshot afresh. */
record PaymentsSuite() implements Suite {
    @Override
    public String target() {
        return "`watch` on the payments graph, 1,000 changes a snapshot. DuckDB answers each snapshot afresh, and is not charged for applying changes.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Payments payments = bench.payments();
        Questions questions = Questions.of(payments);
        List<String> names = bench.selected(questions.names());
        for (String name : names) {
            questions.initialAnswer(name);
            payments.finalAnswer(name, questions.sql(name));
        }
        return () -> {
            for (String name : names) {
                bench.measureProducts(
                        name,
                        Unit.CHANGES_A_SECOND,
                        launcher -> Watches.onHeap(launcher)
                                .withEvery(Payments.EVERY)
                                .time(
                                        payments.replay(),
                                        List.of(questions.cypher(name)),
                                        questions.initialAnswer(name),
                                        payments.finalAnswer(name, questions.sql(name)))
                                .changesASecond());
            }
            try (Session duckDb = Sessions.duckDb(bench.launcher(), questions)) {
                for (String name : names) {
                    bench.measure(
                            name,
                            "duckdb",
                            Unit.CHANGES_A_SECOND,
                            () -> Payments.CHANGES_AN_HOUR
                                    * 1000
                                    / Sessions.warmMilliseconds(
                                            bench, duckDb, questions.sql(name), questions.initialAnswer(name)));
                }
            }
        };
    }
}
