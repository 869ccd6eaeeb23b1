package org.flinkcypher.store;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.graph.change.SourceTiming;

/**
 * What the store of a job holds.
 *
 * @param every the milliseconds between snapshots, or 0 where there is only one
 * @param asOf the time of that one snapshot, or {@link org.flinkcypher.graph.Snapshots#NEVER} for that of the last change
 * @param through later changes are left out: {@code asOf} or, without one, the time at which a batch job began
 * @param durable whether the job may be restored, so that all it has read must be in state
 * @param signature empty unless it is durable
 */
public record StoreSpec(
        List<TableSpec> tables,
        List<Source> sources,
        long every,
        long asOf,
        long through,
        boolean durable,
        Signature signature)
        implements Serializable {

    public record Source(String name, SourceTiming timing) implements Serializable {}

    public boolean isContinuous() {
        return every > 0;
    }

    /** Whether a change can come too late to be shown. */
    public boolean canHaveOverdue() {
        return isContinuous()
                && tables.stream().anyMatch(table -> table.use() != TableSpec.Use.TIMES && table.canHaveOverdue());
    }
}
