package org.flinkcypher.graph.change;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Says when queries begin to fail and when they recover. A query's first few failures are told at once, and later ones, or
 * another row to blame, at most once a minute. A recovery is told at once if the failure was.
 */
public final class StatusNotices {
    private static final int TOLD_AT_ONCE = 3;
    private static final long PAUSE_NANOS = Duration.ofMinutes(1).toNanos();

    private final Consumer<String> warn;
    private final Consumer<String> inform;
    private final Map<String, Told> told = new HashMap<>();

    private record Told(QueryStatus status, int warnings, long warnedAt) {}

    public StatusNotices(Consumer<String> warn, Consumer<String> inform) {
        this.warn = warn;
        this.inform = inform;
    }

    /** Takes the present status, as often as the caller likes. */
    public void note(QueryStatus now, long nanos) {
        if (now.failures() == 0 && !told.containsKey(now.query())) {
            return;
        }
        Told last = told.getOrDefault(now.query(), new Told(QueryStatus.sound(now.query()), 0, nanos));
        QueryStatus before = last.status();
        if (now.equals(before)) {
            return;
        }
        boolean failedAnew = now.failures() > before.failures() || (now.failing() && !before.failing());
        boolean mayWarn = (failedAnew && last.warnings() < TOLD_AT_ONCE) || nanos - last.warnedAt() >= PAUSE_NANOS;
        if (mayWarn && (failedAnew || now.failing())) {
            String often = now.failures() > 1 ? "\n  It has failed " + now.failures() + " times in this run." : "";
            warn.accept(
                    now.failing()
                            ? now + often
                            : "The query " + now.query() + " failed for a while.\n" + now.error() + often);
            told.put(now.query(), new Told(now, last.warnings() + 1, nanos));
            if (!now.failing()) {
                inform.accept(now.toString());
            }
        } else if (before.failing() && !now.failing() && now.failures() > 0) {
            inform.accept(now.toString());
            told.put(now.query(), new Told(now, last.warnings(), last.warnedAt()));
        }
    }
}
