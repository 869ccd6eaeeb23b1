package org.flinkcypher.benchmark.suite;

import java.util.List;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.report.Unit;

/** What more subtasks cost, on the same cores. */
record ParallelismSuite() implements Suite {
    private static final int FEW = 2;
    private static final int MANY = 8;

    @Override
    public String target() {
        return "CPU time for a change in `watch`, at parallelism " + FEW + " and " + MANY + ". Target: at most 1.5×.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows(1, 2);
        List<String> queries = bench.selected(Follows.QUERIES);
        follows.computeAnswers(queries);
        return () -> {
            for (String query : queries) {
                bench.forEachProduct(query + ", ratio", (engine, launcher) -> {
                    Watches watches = Watches.onHeap(launcher);
                    double few =
                            watches.withParallelism(FEW).time(follows, query).cpuMicrosAChange();
                    double many =
                            watches.withParallelism(MANY).time(follows, query).cpuMicrosAChange();
                    bench.record(query + " at " + FEW, engine, Unit.MICROSECONDS, few);
                    bench.record(query + " at " + MANY, engine, Unit.MICROSECONDS, many);
                    bench.record(query + ", ratio", engine, Unit.TIMES, many / few);
                });
            }
        };
    }
}
