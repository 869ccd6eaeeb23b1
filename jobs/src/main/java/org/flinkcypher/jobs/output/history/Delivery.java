package org.flinkcypher.jobs.output.history;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Resumption;
import org.jspecify.annotations.Nullable;

/**
 * What reaches an output's committer about one query: rows, or where the query resumes, or with neither, that the output
 * has been reconciled. It is public because Flink's serializer for records needs that.
 *
 * @param time the last snapshot among the rows
 * @param rows in the form that the output stages
 */
@SuppressWarnings("ArrayRecordComponent")
public record Delivery(
        String query,
        long time,
        byte @Nullable [] rows,
        @Nullable Resumption resumption) {
    public static final TypeInformation<Delivery> TYPE = Types.POJO(Delivery.class);

    public static Delivery ofRows(String query, long time, byte[] rows) {
        return new Delivery(query, time, rows, null);
    }

    static Delivery ofResumption(String query, Resumption resumption) {
        return new Delivery(query, Snapshots.INITIAL, null, resumption);
    }

    static Delivery reconciled(String query) {
        return new Delivery(query, Snapshots.INITIAL, null, null);
    }
}
