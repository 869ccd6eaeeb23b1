package org.flinkcypher.benchmark.suite;

import java.util.List;
import org.flinkcypher.benchmark.data.RandomEdges;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** Connected components under inserts and deletes. */
record ComponentsSuite() implements Suite {
    private static final int NODES = 1_000_000;
    private static final int CHANGES = 1_000_000;
    private static final int HEAP_MEGABYTES = 1024;

    @Override
    public String target() {
        return "The sizes of the components of 1M nodes and 2M random edges, in a 1 GB heap. Target: 100,000 changes/s.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        RandomEdges graph = RandomEdges.in(bench.data(), bench.scaled(NODES), bench.scaled(CHANGES));
        return () -> bench.measure(
                "component sizes",
                Sample.OURS,
                Unit.CHANGES_A_SECOND,
                () -> Watches.onHeap(bench.launcher().withHeap(HEAP_MEGABYTES))
                        .time(
                                graph.replay(),
                                List.of(RandomEdges.COMPONENT_SIZES),
                                graph.initialAnswer(),
                                graph.finalAnswer())
                        .changesASecond());
    }
}
