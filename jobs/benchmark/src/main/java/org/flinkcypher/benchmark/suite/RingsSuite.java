package org.flinkcypher.benchmark.suite;

import java.util.List;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.report.Unit;

/** A cyclic pattern, kept current in a small heap. */
record RingsSuite() implements Suite {
    private static final int HEAP_MEGABYTES = 1536;

    @Override
    public String target() {
        return "Rings of three in `watch`, in a 1.5 GB heap. Target: 150,000 changes/s.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows();
        follows.computeAnswers(List.of(Follows.RINGS));
        return () -> bench.measureProducts(
                Follows.RINGS,
                Unit.CHANGES_A_SECOND,
                launcher -> Watches.onHeap(launcher.withHeap(HEAP_MEGABYTES))
                        .time(follows, Follows.RINGS)
                        .changesASecond());
    }
}
