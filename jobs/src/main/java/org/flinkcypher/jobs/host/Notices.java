package org.flinkcypher.jobs.host;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.graph.change.Omission;
import org.flinkcypher.graph.change.QueryStatus;
import org.flinkcypher.graph.change.StatusNotices;
import org.flinkcypher.jobs.terminal.Console;

/** Tells standard error, at once and then sparingly, of input that did not take effect as it came, and of failing queries. */
final class Notices {
    /** The name of the graph store's metric and accumulator. */
    static final String LATE_CHANGES = "lateChanges";

    private static final long PAUSE_NANOS = Duration.ofMinutes(1).toNanos();

    private final Console console;
    private final StatusNotices statuses;
    private long lateTold;
    private long toldAt;
    private List<String> stalledTold = List.of();

    Notices(Console console) {
        this.console = console;
        statuses = new StatusNotices(console::warn, console::tell);
    }

    void lateSoFar(long late, long nanos) {
        if (late > lateTold && (lateTold == 0 || nanos - toldAt >= PAUSE_NANOS)) {
            console.warn(lateChanges(late) + " so far"
                    + (lateTold == 0
                            ? ". A late change comes after its snapshot has closed, and counts in the next open one."
                                    + " To wait longer, raise 'disorder' on its source."
                            : "."));
            lateTold = late;
            toldAt = nanos;
        }
    }

    void lateInAll(long late) {
        if (late > 0) {
            console.warn(lateChanges(late) + " in this run.");
        }
    }

    /** @param place where they went, such as "in letters" */
    void deadLetters(long count, String place) {
        if (count > 0) {
            console.warn("Records set aside as dead letters: " + count + (place.isEmpty() ? "" : ", " + place));
        }
    }

    /** Takes the accumulators of a job that has ended. */
    void omissions(Map<String, Object> accumulators) {
        if (accumulators.get(Omission.ACCUMULATOR) instanceof List<?> warnings) {
            warnings.stream().map(String::valueOf).distinct().sorted().forEach(console::warn);
        }
    }

    void status(QueryStatus query, long nanos) {
        statuses.note(query, nanos);
    }

    void stalledFiles(List<String> messages) {
        messages.stream().filter(message -> !stalledTold.contains(message)).forEach(console::warn);
        stalledTold = messages;
    }

    private static String lateChanges(long count) {
        return String.format(Locale.ROOT, "%d late change%s", count, count == 1 ? "" : "s");
    }
}
