package org.flinkcypher.store;

import java.util.NavigableMap;
import java.util.function.LongPredicate;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** The elements of one table. Where a method changes them, it emits the retractions and insertions. */
interface Contents {
    /** Takes changes of the first snapshot, in any order, and emits nothing. */
    void load(Batch changes);

    /** Ends the first snapshot's changes. What is older than the truncation will not be emitted. */
    default void seal(Version truncated) {}

    /** The elements of some shards, on their way out. Nothing may change them meanwhile. */
    interface Slices {
        /** Does a bounded piece of the work. It is all done when no shard is left unsent. */
        void next();
    }

    /**
     * Finishes loading the elements, and emits them.
     *
     * @param unsent as {@link LoadMetadata#unsent}, which the slices keep up to date
     * @param present tests an element's time, from which {@code retain} counts; null where none is to be emitted
     */
    Slices slices(NavigableMap<Integer, Integer> unsent, Version truncated, @Nullable LongPredicate present);

    /** Takes changes of a later snapshot. */
    void apply(Batch changes);

    void truncate(Version version);

    /** Right after a restore, brings the stored rows into the present form. */
    void rewrite(Rewrite rewrite);

    /** The least time of an element that can expire, or {@link org.flinkcypher.graph.Snapshots#NEVER}. */
    long oldest();

    /** Removes the elements, and the traces of deleted ones, whose time is at most this. */
    void expire(long through);

    /** Drops the traces of elements that were deleted too long before this snapshot for any late change to need them. */
    default void forgetDeletes(long snapshot) {}

    /** Looks for such traces in restored state that has no list of them. */
    default void findDeletes() {}

    /** Emits what is still held back. */
    void flush();

    void clear();
}
