package org.flinkcypher.graph.change;

/**
 * How far one partition of a live source has been read. It follows the changes that it speaks of.
 *
 * <p>Nothing closes until partitions 0 to {@code partitions - 1} have each reported, also after a restore, so a
 * partition's first mark must follow its part of the initial graph. Marks alone drive the clock: a reader repeats them
 * every few dozen milliseconds, even if nothing arrives. A source that has finished needs none.
 *
 * @param partitions how many the whole source has; the number may grow
 * @param eventTime the newest time read from the partition, leaving out times in the future, or {@link #NO_TIME}
 * @param wallTime when the reader saw this state
 */
public record Progress(int partition, int partitions, State state, long eventTime, long wallTime)
        implements SourceMessage {
    public static final long NO_TIME = Long.MIN_VALUE;

    public enum State {
        /** More may be waiting, so the clock stays behind this partition's event time. */
        READING,
        /** The reader stands at the end offset. */
        CAUGHT_UP,
        /** Nothing more will come. */
        ENDED
    }

    /** A mark of the state that the reader has just seen. */
    public static Progress of(int partition, int partitions, State state, long eventTime) {
        return new Progress(partition, partitions, state, eventTime, System.currentTimeMillis());
    }
}
