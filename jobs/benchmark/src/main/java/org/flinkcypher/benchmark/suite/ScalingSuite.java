package org.flinkcypher.benchmark.suite;

import java.util.List;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** The same query and number of changes on two sizes of graph. */
record ScalingSuite() implements Suite {
    private static final String QUERY = "optional-count";

    @Override
    public String target() {
        return "`" + QUERY + "` in `watch` on ten times the graph. Target: the load at most 13× as long, and at least"
                + " half the changes/s.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows usual = bench.follows();
        Follows large = bench.follows(10, 1);
        usual.computeAnswers(List.of(QUERY));
        large.computeAnswers(List.of(QUERY));
        Watches watches = Watches.onHeap(bench.launcher());
        return () -> bench.attempt("load, 10× graph", Sample.OURS, () -> {
            Watches.Timing small = watches.time(usual, QUERY);
            Watches.Timing big = watches.time(large, QUERY);
            bench.record("load", Sample.OURS, Unit.SECONDS, small.loadSeconds());
            bench.record("load, 10× graph", Sample.OURS, Unit.SECONDS, big.loadSeconds());
            bench.record("load, ratio", Sample.OURS, Unit.TIMES, big.loadSeconds() / small.loadSeconds());
            bench.record("changes", Sample.OURS, Unit.CHANGES_A_SECOND, small.changesASecond());
            bench.record("changes, 10× graph", Sample.OURS, Unit.CHANGES_A_SECOND, big.changesASecond());
            bench.record("changes, ratio", Sample.OURS, Unit.TIMES, big.changesASecond() / small.changesASecond());
        });
    }
}
