package org.flinkcypher.benchmark.suite;

import org.flinkcypher.benchmark.probe.MemoryProbe;

/** The heap that a CSR takes. */
record MemorySuite() implements Suite {
    @Override
    public String target() {
        return "Heap for each edge in a CSR of neighbours and relationship ids. Target: at most 32 bytes.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        return Probes.run(bench, "loaded", MemoryProbe.class, bench.follows().folder());
    }
}
