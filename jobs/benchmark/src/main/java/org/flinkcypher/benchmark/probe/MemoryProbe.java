package org.flinkcypher.benchmark.probe;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import org.flinkcypher.benchmark.report.Unit;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Hashes;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.page.StateSpace;

/** Weighs a CSR by the live heap with and without it. Argument: the folder of the follows graph. */
public final class MemoryProbe {
    private static final int CHANGES_A_SNAPSHOT = 1000;

    private MemoryProbe() {}

    public static void main(String[] arguments) throws IOException {
        FollowsRows edges = new FollowsRows(Path.of(arguments[0], "follows.csv"));
        FollowsRows changes = new FollowsRows(Path.of(arguments[0], "follows_changes.csv"));
        try {
            measure(edges, changes);
        } finally {
            Reference.reachabilityFence(List.of(edges, changes));
        }
    }

    private static void measure(FollowsRows edges, FollowsRows changes) {
        long before = liveBytes();
        Csr csr = StateSpace.inMemory().csr("follows", 2);
        long count = add(edges, csr, false);
        new Figure("loaded", Unit.BYTES, (double) (liveBytes() - before) / count).print();
        count += add(changes, csr, true);
        new Figure("after the changes", Unit.BYTES, (double) (liveBytes() - before) / count).print();
        if (csr.totalWeight() != count) {
            throw new IllegalStateException("The CSR holds " + csr.totalWeight() + " of " + count + " edges");
        }
    }

    private static long add(FollowsRows rows, Csr csr, boolean inSnapshots) {
        long count = 0;
        for (int from = 0; from < rows.size(); from += CHANGES_A_SNAPSHOT) {
            long[] keys = new long[Math.min(CHANGES_A_SNAPSHOT, rows.size() - from)];
            BatchBuilder batch = new BatchBuilder(2);
            for (int row = from; row < from + keys.length; row++) {
                keys[row - from] = rows.source(row);
                batch.column(0).addLong(rows.target(row));
                batch.column(1).addLong(Hashes.mix(Hashes.combine(rows.source(row), rows.target(row))));
                batch.endRow(rows.weight(row));
                count += rows.weight(row);
            }
            csr.add(keys, batch.build());
            if (inSnapshots) {
                csr.settle();
            }
        }
        csr.settle();
        return count;
    }

    private static long liveBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
