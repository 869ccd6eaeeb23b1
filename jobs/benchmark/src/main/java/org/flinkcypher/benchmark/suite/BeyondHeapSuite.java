package org.flinkcypher.benchmark.suite;

import java.util.List;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** A graph that does not fit the heap. */
record BeyondHeapSuite() implements Suite {
    private static final String QUERY = "optional-count";
    private static final int HEAP_MEGABYTES = 512;

    @Override
    public String target() {
        return "`" + QUERY + "` in `watch` on ten times the graph, on RocksDB with checkpoints. Target: the right"
                + " answers in a 512 MB heap.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows(10, 1);
        follows.computeAnswers(List.of(QUERY));
        Watches watches = Watches.onRocksDb(bench.launcher().withHeap(HEAP_MEGABYTES));
        return () -> bench.measure(
                "load and all changes",
                Sample.OURS,
                Unit.SECONDS,
                () -> watches.run(follows.replay().stream(), Follows.cypher(QUERY))
                        .check(follows.initialAnswer(QUERY), follows.finalAnswer(QUERY))
                        .ended());
    }
}
