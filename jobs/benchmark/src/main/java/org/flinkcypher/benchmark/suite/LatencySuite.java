package org.flinkcypher.benchmark.suite;

import java.util.List;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.probe.LatencyProbe;

/** How long an answer lags behind a live stream. */
record LatencySuite() implements Suite {
    @Override
    public String target() {
        return "From a snapshot's close to its output, at 50,000 changes/s and a snapshot every 100 ms, for `"
                + LatencyProbe.QUERY + "`. Target: p99 under 100 ms, and no worse than release 0.1.0.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows();
        follows.computeAnswers(List.of(LatencyProbe.QUERY));
        return Probes.run(
                bench,
                "p50",
                LatencyProbe.class,
                follows.folder(),
                follows.people(),
                follows.changes(),
                bench.launcher().cores());
    }
}
