package org.flinkcypher.jobs.kafka;

import java.util.Map;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Hole;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Decides whether a job can do without the first records of a partition, which the broker has deleted. */
record LostHead(Topic topic, SourceRequest request) {
    /**
     * Does nothing unless the partition has lost its head. If the lost records are in no other source, but a window has
     * ended them, it says until when they would have been in it.
     *
     * @param firstTime of the first record that is left, or {@link Snapshots#NEVER} if there is none
     * @throws BadDataException if they would be in the answer
     */
    void settle(PartitionCursor cursor, long firstTime, Consumer<SourceMessage> out) {
        if (!cursor.hasLostHead()) {
            return;
        }
        long now = System.currentTimeMillis();
        long until = Snapshots.INITIAL;
        for (Map.Entry<String, SourceRequest.Table> table : request.tables().entrySet()) {
            if (topic.acceptsLoss()
                    || table.getValue().need() == SourceRequest.Need.TIMES
                    || isHeldElsewhere(table.getValue(), cursor, firstTime, now)) {
                continue;
            }
            long expired = table.getValue()
                    .settings()
                    .expiry(Math.min(firstTime, cursor.retention().deletedThrough(now)));
            if (expired > Math.min(now, request.through())) {
                throw refusal(table.getKey(), table.getValue().settings(), cursor);
            }
            until = Math.max(until, expired);
        }
        if (until != Snapshots.INITIAL) {
            out.accept(new Hole(until));
        }
        cursor.acceptLostHead();
    }

    private static boolean isHeldElsewhere(
            SourceRequest.Table table, PartitionCursor cursor, long firstTime, long now) {
        long start = table.settings().initialThrough();
        if (start == Snapshots.INITIAL) {
            return table.need() == SourceRequest.Need.LATER_CHANGES;
        }
        if (cursor.inStart().firstNeeded() != PartitionSplit.ENDLESS) {
            return cursor.firstOffset() <= cursor.inStart().firstNeeded();
        }
        return firstTime <= start || !cursor.retention().mayHaveDeletedAfter(start, now);
    }

    private BadDataException refusal(String table, TableSettings settings, PartitionCursor cursor) {
        String harm = settings.initialThrough() != Snapshots.INITIAL
                ? "and some of them may be newer than the start. Write a newer snapshot to start from"
                : settings.expires()
                        ? "and some of them may still be within the 'retain' of " + table
                                + ". Wait until that has ended them"
                        : "so it holds only part of " + table
                                + ". Put files with the earlier rows before it, or give a 'start'";
        return new BadDataException("Topic " + topic.topic() + " at " + topic.cluster() + " has lost the first "
                + cursor.firstOffset() + " records of partition " + cursor.partition() + ", " + harm
                + ". To do without them, give the topic 'partial: true'");
    }
}
