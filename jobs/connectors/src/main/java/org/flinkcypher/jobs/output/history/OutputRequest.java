package org.flinkcypher.jobs.output.history;

import java.util.List;
import org.flinkcypher.jobs.output.OutputChoice;

/**
 * What a verb asks of its outputs.
 *
 * @param every the milliseconds between snapshots, or 0 for one answer
 * @param marks whether the end of each snapshot is marked
 * @param alert the columns whose values are reported when they enter the result; empty to report every change
 * @param clears whether an alert is retracted when its key leaves the result
 * @param label tells the operators of this output from those of a query's others; empty for the one that {@code --out} names
 * @param mayRecover whether the job may turn out to recover from a checkpoint that the command knows nothing of, as when
 *     a JobManager runs it
 */
public record OutputRequest(
        long every,
        boolean marks,
        List<String> alert,
        boolean clears,
        String label,
        StartMode entry,
        boolean mayRecover) {
    public static final OutputRequest ONE_ANSWER =
            new OutputRequest(0, false, List.of(), false, "", new StartMode(StartMode.Policy.REFUSE, null), false);

    /** Whether rows come and go, as in {@code watch}. */
    public boolean changes() {
        return every > 0;
    }

    /** The same for an output that takes one answer after another. */
    public OutputRequest asLog() {
        return new OutputRequest(every, marks, alert, clears, label, StartMode.LOG, mayRecover);
    }

    /** The options that shape the rows, given the one that says how they are written. */
    public String form(String option) {
        return alert.isEmpty() ? option : option + " --alert " + String.join(",", alert) + (clears ? " --clears" : "");
    }

    /** The same for one of a query's own outputs. */
    public OutputRequest with(OutputChoice choice) {
        return new OutputRequest(
                every, marks, choice.alert(), choice.clears(), " to " + choice.place(), entry, mayRecover);
    }

    /** Rows that only ever come are reconciled by key. All others add up to an answer. */
    public Difference differenceOfLines() {
        return alert.isEmpty() || clears
                ? new Difference.OfChanges()
                : new Difference.OfAlerts(List.copyOf(alert), false);
    }
}
