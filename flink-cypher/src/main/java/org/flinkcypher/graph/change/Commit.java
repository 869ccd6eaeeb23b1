package org.flinkcypher.graph.change;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.flinkcypher.graph.Snapshots;

/**
 * Says that the changes from databases up to a number are whole transactions. Until then the store holds them back, so
 * that all its subtasks put a transaction into the same snapshot, however late it is.
 *
 * @param time that of the changes which were sent as {@link #UNDATED}; undated itself where there were none
 */
public record Commit(long through, long time) implements SourceMessage {
    /** The time of the changes of a transaction that is too large to wait in its reader until it is whole. */
    public static final long UNDATED = Snapshots.NEVER;

    /** As a commit's time, says that the undated changes never take effect. */
    public static final long ABANDONED = UNDATED - 1;

    /** The time of a committed change that was sent with the given one. */
    public long date(long sent) {
        return sent == UNDATED ? time : sent;
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(through);
        out.writeLong(time);
    }

    public static Commit read(DataInput in) throws IOException {
        return new Commit(in.readLong(), in.readLong());
    }
}
