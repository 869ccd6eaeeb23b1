package org.flinkcypher.benchmark.suite;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.benchmark.data.Forest;
import org.flinkcypher.benchmark.process.Watched;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** What one changed edge costs under an unbounded path. */
record ForestSuite() implements Suite {
    private static final int EDGES = 1_000_000;
    private static final int CHANGES = 50_000;

    @Override
    public String target() {
        return "`REPLY_OF*0..` from every node of a forest; the time of a snapshot that moves one edge. Target: it follows"
                + " the size of the tree, not of the forest.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Map<String, Forest> forests = new LinkedHashMap<>();
        for (int[] shape : new int[][] {{EDGES / 10, 20}, {EDGES, 20}, {EDGES, 2000}}) {
            int edges = bench.scaled(shape[0]);
            forests.put(
                    String.format(Locale.ROOT, "%,d edges in trees of %,d", edges, shape[1]),
                    Forest.in(bench.data(), edges, shape[1], bench.scaled(CHANGES)));
        }
        return () -> {
            for (Map.Entry<String, Forest> row : forests.entrySet()) {
                Forest forest = row.getValue();
                bench.measure(row.getKey(), Sample.OURS, Unit.MICROSECONDS, () -> {
                    Watched watched = Watches.onHeap(bench.launcher())
                            .run(forest.graph(), Forest.QUERY)
                            .check(forest.initialAnswer(), forest.finalAnswer());
                    return watched.changeSeconds() * 1e6 / forest.changes();
                });
            }
        };
    }
}
