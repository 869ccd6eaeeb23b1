package org.flinkcypher.benchmark.suite;

import org.flinkcypher.benchmark.probe.RetainProbe;

/** Whether a sliding window frees all that it has held. */
record RetainSuite() implements Suite {
    private static final int CHANGES_A_SECOND = 20_000;

    @Override
    public String target() {
        return "The size of a full checkpoint under `retain`, with ever-new text keys. Target: flat over ten windows.";
    }

    @Override
    public Bench.Action prepare(Bench bench) {
        return Probes.run(
                bench,
                "window 2",
                RetainProbe.class,
                bench.scaled(CHANGES_A_SECOND),
                bench.launcher().cores());
    }
}
