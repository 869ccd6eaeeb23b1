package org.flinkcypher.jobs.output;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.jspecify.annotations.Nullable;

/**
 * A record of a topic, or a line of a file. One with neither key nor value is never written: it tells later operators
 * that the snapshots through its time are complete.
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

    public static Outgoing endOf(long snapshot) {
        return new Outgoing(snapshot, null, null, null);
    }

    public boolean endsSnapshot() {
        return key == null && value == null;
    }
}
