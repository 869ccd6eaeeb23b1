package org.flinkcypher.worker;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;

/** A last guard for what a plan keeps outside its state, such as a path search or one very long list. */
final class HeapPressure {
    private static final double NEARLY_FULL = 0.85;

    /** Only the old generation takes a threshold on its usage. */
    private static final List<MemoryPoolMXBean> OLD = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    private double before = -1;

    /** Whether a collection since the first call has left the heap nearly full. */
    boolean hasBecomeCritical() {
        double now = OLD.stream()
                .map(MemoryPoolMXBean::getCollectionUsage)
                .filter(usage -> usage != null && usage.getMax() > 0)
                .mapToDouble(HeapPressure::share)
                .max()
                .orElse(0);
        before = before < 0 ? now : before;
        return now != before && now > NEARLY_FULL;
    }

    private static double share(MemoryUsage usage) {
        return (double) usage.getUsed() / usage.getMax();
    }
}
