package org.flinkcypher.store;

/** What a subtask of the store has counted since it started. Other threads may read it, and may see old values. */
public final class StoreCounters {
    long changes;
    long late;
    long superseded;
    long expired;

    public long changes() {
        return changes;
    }

    /** Changes that came after their snapshot had closed. */
    public long late() {
        return late;
    }

    /** Late changes that had no effect, because their element held a newer version. */
    public long superseded() {
        return superseded;
    }

    /** Late changes that were never shown, because {@code retain} had ended them or they were beyond the horizon. */
    public long expired() {
        return expired;
    }
}
