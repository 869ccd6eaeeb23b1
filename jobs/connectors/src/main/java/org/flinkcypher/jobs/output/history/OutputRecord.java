package org.flinkcypher.jobs.output.history;

import java.io.Serializable;
import org.flinkcypher.graph.Snapshots;

/**
 * How far an output has come. It is stored with the output, and changes in one step with its rows.
 *
 * @param position names the last batch of rows. It is random, so that two jobs which resume from one checkpoint part
 *     ways, although their checkpoints have the same ids.
 * @param job the id of the Flink job that may write
 * @param checkpoint the checkpoint of the last batch
 * @param time the last snapshot of which anything was written
 * @param form the options that shape the rows, such as {@code --key id}
 */
public record OutputRecord(Contents contents, String position, String job, long checkpoint, long time, String form)
        implements Serializable {
    public static final OutputRecord NOTHING = without(Contents.NOTHING);
    public static final OutputRecord UNRECORDED = without(Contents.UNRECORDED);

    public enum Contents {
        NOTHING,
        /** Rows that no record accounts for. */
        UNRECORDED,
        /** Such rows, which a job has since taken over without adding any. */
        ADOPTED,
        WRITTEN,
        /** Some of what was written has been removed. */
        INCOMPLETE
    }

    private static OutputRecord without(Contents contents) {
        return new OutputRecord(contents, "", "", 0, Snapshots.INITIAL, "");
    }

    public OutputRecord incomplete() {
        return new OutputRecord(Contents.INCOMPLETE, position, job, checkpoint, time, form);
    }

    /** Whether the position tells all that the output holds. */
    boolean accountsForAll() {
        return contents != Contents.UNRECORDED && contents != Contents.INCOMPLETE;
    }
}
