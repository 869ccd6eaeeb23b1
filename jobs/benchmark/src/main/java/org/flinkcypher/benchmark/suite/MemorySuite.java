package org.flinkcypher.benchmark.suite;

import java.util.List;
import org.flinkcypher.benchmark.data.NumberedEdges;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.report.Unit;

/** What an edge adds to a job's state, from the same job with and without the edges. */
record MemorySuite() implements Suite {
    @Override
    public String target() {
        return "All state for an edge with an integer key that is read in both directions, store included. Target: at"
                + " most 48 bytes.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        NumberedEdges all = NumberedEdges.of(bench.follows(), Long.MAX_VALUE);
        NumberedEdges one = NumberedEdges.of(bench.follows(), 1);
        double edges = (double) (all.edges() - one.edges());
        return () -> bench.forEachProduct("heap", (engine, launcher) -> {
            StateSize size = weigh(launcher, all).minus(weigh(launcher, one));
            bench.record("heap", engine, Unit.BYTES, size.heap() / edges);
            bench.record("savepoint", engine, Unit.BYTES, size.savepoint() / edges);
        });
    }

    private static StateSize weigh(Launcher launcher, NumberedEdges graph) throws Exception {
        return StateSize.of(launcher, graph.definition(), List.of(NumberedEdges.QUERY), 1, graph.answer());
    }
}
