package org.flinkcypher.jobs.output.history;

import java.io.Serializable;
import org.flinkcypher.graph.change.Resumption;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.OutputRecord.Contents;
import org.flinkcypher.jobs.output.history.StartMode.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a job may write to an output, and says what to do instead if not.
 *
 * @param reconciled the record that the output had before a fresh start read it to write the difference
 */
record Admission(
        OutputSpec output, StartMode entry, @Nullable OutputRecord reconciled) implements Serializable {
    private static final String AFRESH = "start afresh with --reconcile in place of --resume";

    /** For a job that has no state for this output. */
    void admitNewcomer(OutputRecord found) {
        if (entry.policy() == Policy.APPEND) {
            return;
        }
        if (reconciled != null) {
            // An earlier attempt of this job may have adopted the output.
            boolean unchanged = found.contents() == Contents.ADOPTED
                    || (found.contents() == reconciled.contents()
                            && found.position().equals(reconciled.position()));
            if (!unchanged) {
                throw refusal("is being written by another job. Stop that job first.");
            }
            requireSameForm(found);
        } else if (found.contents() == Contents.NOTHING) {
            return;
        } else if (entry.policy() == Policy.LOG) {
            throw refusal("holds the results of a watch, which take no other rows among them. Choose another topic.");
        } else if (entry.resumes()) {
            throw unknownRows(found);
        } else {
            throw refusal(
                    "has had the results of an earlier run. Go on from that run with --resume, write only the "
                            + "difference with --reconcile, write the whole answer again with --append, or choose another --out.");
        }
    }

    /** For a job that resumes from a checkpoint of release 0.1.0. Returns whether there are rows to be checked. */
    boolean admitUpgrade(OutputRecord found, boolean hasRows) {
        if (entry.policy() == Policy.APPEND || (found.contents() == Contents.NOTHING && !hasRows)) {
            return false;
        }
        return switch (found.contents()) {
            case UNRECORDED, ADOPTED -> true;
            case WRITTEN -> throw unknownRows(found);
            case NOTHING, INCOMPLETE -> throw missingRows();
        };
    }

    /** Returns how many of the pending batches the output holds already. */
    int admitReturning(History history, OutputRecord found) {
        int committed = found.contents() == Contents.UNRECORDED ? -1 : history.committedAt(found.position());
        if (entry.policy() == Policy.APPEND || (entry.policy() == Policy.LOG && found.contents() == Contents.NOTHING)) {
            return Math.max(0, committed);
        }
        if (found.contents() == Contents.INCOMPLETE || (committed < 0 && found.contents() == Contents.NOTHING)) {
            throw missingRows();
        }
        if (committed < 0) {
            throw unknownRows(found);
        }
        requireSameForm(found);
        if (!history.unreconciled().isEmpty() && entry.policy() != Policy.RECONCILE) {
            throw refusal("was still being reconciled at that checkpoint. Add --reconcile.");
        }
        return committed;
    }

    /** @param history null if the checkpoint has no state for this output */
    void admitQuery(String query, Resumption resumption, @Nullable History history) {
        if (entry.policy() == Policy.APPEND || resumption.unrecorded()) {
            return;
        }
        boolean hasWrittenHere = history != null && history.queries().contains(query);
        if (resumption.hasRows() && !hasWrittenHere) {
            throw missingRows();
        }
        // Only where lines carry their query's name can a whole answer follow the rows of others.
        boolean isUsed = history != null
                && !(history.position().isEmpty() && history.pending().isEmpty());
        if (!resumption.continues()
                && isUsed
                && (hasWrittenHere || output.queries().size() == 1)) {
            throw refusal("holds earlier results, and the whole answer of the new query " + query
                    + " would be added to them. Choose another --out, or " + AFRESH + ".");
        }
    }

    private void requireSameForm(OutputRecord found) {
        if (found.contents() != Contents.NOTHING
                && !found.form().isEmpty()
                && !found.form().equals(output.form())) {
            throw refusal("was written with " + found.form() + ", and cannot go on with " + output.form()
                    + ". Keep to those options, or start afresh with another --out.");
        }
    }

    UsageException missingRows() {
        return refusal("lacks results that the job had written by that checkpoint. Give the --out that holds them, "
                + AFRESH + ", or write only further changes with --append.");
    }

    UsageException unknownRows(OutputRecord found) {
        String reached = found.job().isEmpty()
                ? ""
                : " It has reached checkpoint " + found.checkpoint() + ", and its last writer is the job " + found.job()
                        + ".";
        return refusal("holds rows that the checkpoint to resume from does not know, so some would be written twice."
                + reached + " Stop that job if it still runs. Then resume from its latest checkpoint, or "
                + (entry.policy() == Policy.LOG ? "choose another topic" : AFRESH) + ".");
    }

    private UsageException refusal(String reason) {
        return new UsageException("The " + output.name() + " " + reason);
    }
}
