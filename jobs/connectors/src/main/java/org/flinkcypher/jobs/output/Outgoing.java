package org.flinkcypher.jobs.output;

import java.util.Objects;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.jspecify.annotations.Nullable;

/**
 * A record of a topic, or a line of a file. One with neither key nor value is never written: it tells later operators
 * that the snapshots through its time are complete, or that the query has begun to fail.
 *
 * @param time its snapshot
 * @param partition null where the key decides
 * @param value null for a tombstone
 */
public record Outgoing(
        long time,
        @Nullable Integer partition,
        @Nullable String key,
        @Nullable String value) {
    public static final TypeInformation<Outgoing> TYPE = Types.POJO(Outgoing.class);

    private static final int FAILING = -1;

    public static Outgoing endOf(long snapshot) {
        return new Outgoing(snapshot, null, null, null);
    }

    public static Outgoing failingFrom(long snapshot) {
        return new Outgoing(snapshot, FAILING, null, null);
    }

    public boolean isWritten() {
        return key != null || value != null;
    }

    public boolean tellsFailure() {
        return Objects.equals(partition, FAILING);
    }
}
