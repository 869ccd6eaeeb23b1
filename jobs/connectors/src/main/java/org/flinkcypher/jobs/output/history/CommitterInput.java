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
public record CommitterInput(
        String query,
        long time,
        byte @Nullable [] rows,
        @Nullable Resumption resumption) {
    public static final TypeInformation<CommitterInput> TYPE = Types.POJO(CommitterInput.class);

    public static CommitterInput ofRows(String query, long time, byte[] rows) {
        return new CommitterInput(query, time, rows, null);
    }

    static CommitterInput ofResumption(String query, Resumption resumption) {
        return new CommitterInput(query, Snapshots.INITIAL, null, resumption);
    }

    static CommitterInput reconciled(String query) {
        return new CommitterInput(query, Snapshots.INITIAL, null, null);
    }
}
