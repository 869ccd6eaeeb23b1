package org.flinkcypher.jobs.output.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * What a checkpoint knows of one output. The output fits the checkpoint if its record names {@code position}, or one of
 * the pending batches, which the job committed after the checkpoint was taken.
 *
 * @param id the same for a job and all that resume from it
 * @param job the Flink job that took the checkpoint
 * @param position where the output stood then
 * @param queries all that have ever written to the output
 * @param unreconciled those whose difference from what the output held is still to be written
 */
record History(
        String id, String job, String position, List<Batch> pending, Set<String> queries, Set<String> unreconciled) {

    /** The rows between two barriers, by the names under which they are staged. */
    record Batch(String position, long checkpoint, long time, List<String> staged) {}

    static History begin(String job, Set<String> unreconciled) {
        return new History(
                UUID.randomUUID().toString(), job, "", new ArrayList<>(), new TreeSet<>(), new TreeSet<>(unreconciled));
    }

    /** How many of the pending batches an output at this position holds, or -1 if it does not fit. */
    int committedAt(String found) {
        List<String> positions = new ArrayList<>(List.of(position));
        pending.forEach(batch -> positions.add(batch.position()));
        return positions.indexOf(found);
    }

    History at(OutputRecord reached) {
        return new History(id, reached.job(), reached.position(), pending, queries, unreconciled);
    }
}
