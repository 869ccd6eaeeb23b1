package org.flinkcypher.jobs.source.reader;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.StandingFiles;
import org.flinkcypher.jobs.source.file.WholePart;
import org.jspecify.annotations.Nullable;

/** Follows the listings of a folder, and says when each file is worth a look. None of this is in a checkpoint. */
final class FileArrivals {
    /** For how long a new file that keeps growing is left alone, and holds the clock, in the hope of reading it at once. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(1).toNanos();

    /** A look passes over the whole file, so one that keeps growing rests this many times as long as its last one took. */
    private static final int REST_FACTOR = 4;

    private final LongSupplier nanos;
    private Map<String, Arrival> files = new LinkedHashMap<>();

    FileArrivals(LongSupplier nanos) {
        this.nanos = nanos;
    }

    final class Arrival {
        final String name;
        private final long foundAt = nanos.getAsLong();
        private DataFile file;
        private long changedAt;
        private long restsUntil = foundAt;
        private boolean listedTwice;
        private boolean hasGrown;
        private boolean isNew = true;
        private boolean hasNews = true;
        private boolean awaitsQuiet;
        private @Nullable String rest;

        private Arrival(String name, DataFile file) {
            this.name = name;
            this.file = file;
            changedAt = StandingFiles.isOld(file) ? foundAt - WholePart.QUIET.toNanos() : foundAt;
        }

        DataFile file() {
            return file;
        }

        boolean isQuiet() {
            return nanos.getAsLong() - changedAt >= WholePart.QUIET.toNanos();
        }

        /** Whether it was being written in place, so that its writer may yet give it another name. */
        boolean wasBeingWritten() {
            return hasGrown || rest != null;
        }

        /** Notes the outcome of a look that began at the given time. */
        void lookedAt(long since, @Nullable String unread, boolean againWhenQuiet) {
            long now = nanos.getAsLong();
            restsUntil = now + REST_FACTOR * (now - since);
            isNew = false;
            hasNews = false;
            awaitsQuiet = againWhenQuiet;
            rest = unread;
        }

        private Arrival listedAs(DataFile now) {
            listedTwice = now.equals(file);
            if (!listedTwice) {
                hasGrown |= now.size() > file.size();
                file = now;
                changedAt = nanos.getAsLong();
                hasNews = true;
            }
            return this;
        }

        private boolean isDue() {
            long now = nanos.getAsLong();
            if (isNew) {
                return file.size() > 0 && (listedTwice || now - foundAt >= PATIENCE_NANOS);
            }
            return (hasNews || (awaitsQuiet && isQuiet())) && now - restsUntil >= 0;
        }
    }

    /** Takes a listing, by the files' names, and returns the files that are no longer in it. */
    List<Arrival> update(Map<String, DataFile> listing) {
        Map<String, Arrival> before = files;
        files = new LinkedHashMap<>();
        listing.forEach((name, file) -> {
            Arrival known = before.remove(name);
            files.put(name, known == null ? new Arrival(name, file) : known.listedAs(file));
        });
        return List.copyOf(before.values());
    }

    /** In the order of the listing. */
    List<Arrival> due() {
        return files.values().stream().filter(Arrival::isDue).toList();
    }

    /** Whether a file has appeared that has not had its first look. */
    boolean anyIsNew() {
        return files.values().stream().anyMatch(arrival -> arrival.isNew && arrival.file.size() > 0);
    }

    /** A message for each file that has stopped growing before its end. */
    List<String> stalled() {
        return files.values().stream()
                .filter(arrival ->
                        arrival.rest != null && !arrival.hasNews && !arrival.awaitsQuiet && arrival.isQuiet())
                .map(arrival -> arrival.file.unfinished(Objects.requireNonNull(arrival.rest)))
                .toList();
    }
}
