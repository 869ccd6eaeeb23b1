package org.flinkcypher.jobs.source.mapping;

import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.jobs.source.file.Row;

/** Writes the changes of one table in two steps, so that a record goes into all the tables of its source or into none. */
abstract class ChangeWriter {
    final ChangeBuilder builder;
    private final long skipThrough;

    enum Outcome {
        NOTHING,
        WRITE,
        DELETE
    }

    private Outcome outcome = Outcome.NOTHING;
    private long time;

    /** @param skipThrough the initial graph and the changes up to this time are in the start, if there is one */
    ChangeWriter(ChangeBuilder builder, long skipThrough) {
        this.builder = builder;
        this.skipThrough = skipThrough;
    }

    /** The time of a row that {@link #fill} has accepted. */
    abstract long time(Row row, Change change);

    /** Sets the row's key, ends and values in the builder. */
    abstract Outcome fill(Row row, Change change);

    /** @throws BadDataException having written nothing */
    final void prepare(Row row, Change change) {
        outcome = fill(row, change);
        time = time(row, change);
    }

    /** Forgets the prepared row if the graph's start holds it. Only the store can tell that of a log's records. */
    final void skipIfInStart() {
        if (time <= skipThrough && skipThrough != Snapshots.INITIAL) {
            outcome = Outcome.NOTHING;
        }
    }

    /** Returns the change's own time. */
    final long commit(Change change, Provenance provenance, int partition, long offset) {
        long effective = outcome == Outcome.NOTHING ? time : provenance.tell(builder, time);
        if (outcome == Outcome.NOTHING) {
            builder.discard();
        } else if (outcome == Outcome.DELETE) {
            builder.delete(effective, partition, offset);
        } else if (change.kind() == Change.Kind.PATCH) {
            builder.patch(change.names(), effective, partition, offset);
        } else {
            builder.upsertKeeping(change.names(), effective, partition, offset);
        }
        return time;
    }
}
