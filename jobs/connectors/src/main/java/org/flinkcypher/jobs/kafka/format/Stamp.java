package org.flinkcypher.jobs.kafka.format;

import org.flinkcypher.graph.change.LogPosition;

/**
 * Where a change stands in its database's history.
 *
 * @param database the connector's name for it, or empty
 * @param table with its schema, or empty
 * @param time the database's, which may fall along the log
 * @param inCommitOrder whether positions rise along the connector's stream. PostgreSQL's bare {@code lsn} does not: it
 *     orders the changes of one row, but transactions that ran side by side come in the order of their commits.
 * @param transaction its id; without one, the changes of one time count as a transaction
 * @param number rises among its transaction's changes of the table, from 1; 0 without transaction metadata
 */
public record Stamp(
        String database,
        String table,
        long time,
        LogPosition position,
        boolean inCommitOrder,
        String transaction,
        int number,
        Phase phase) {
    private static final String INITIAL_READ = "initial read";

    public enum Phase {
        /** Part of a transaction. */
        STREAMED,
        /** Whole by itself, as a row of an incremental snapshot is. */
        ALONE,
        /** A row of the initial read, which says nothing of how far that has got. */
        READ,
        /** A row of the initial read that is not its last. */
        READ_MORE,
        /** The very first row, which has this mark even if it is also the last of its table. */
        READ_FIRST,
        READ_FIRST_OF_TABLE,
        READ_LAST_OF_TABLE,
        READ_LAST
    }

    public static Stamp alone(String database, long time) {
        return new Stamp(database, "", time, LogPosition.NONE, false, "alone", 0, Phase.ALONE);
    }

    /** The rows of an initial read have no position: they are in the order in which they come. */
    public static Stamp ofInitialRead(String database, String table, long time, Phase phase) {
        return new Stamp(database, table, time, LogPosition.NONE, false, INITIAL_READ, 0, phase);
    }

    public boolean isInitialRead() {
        return phase != Phase.STREAMED && phase != Phase.ALONE;
    }

    public boolean hasMetadata() {
        return number > 0;
    }

    public Stamp at(long otherTime) {
        return new Stamp(database, table, otherTime, position, inCommitOrder, transaction, number, phase);
    }
}
