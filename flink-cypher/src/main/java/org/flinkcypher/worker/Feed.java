package org.flinkcypher.worker;

/** Where the first stage of a plan gets its rows. It hands them over a bounded piece at a time, when it is asked to. */
public interface Feed {
    /** For a worker whose host calls {@link Worker#scan} itself. */
    Feed NONE = limit -> false;

    /**
     * Emits a slice of the initial snapshot, or one later snapshot that is not after the limit, or closes empty ones.
     *
     * @return false if there was nothing to do
     */
    boolean step(long limit);
}
