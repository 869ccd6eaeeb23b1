package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.flinkcypher.jobs.definition.FileSet;

/**
 * The whole records of the files that stand in a followed folder when a command starts.
 *
 * @param unfinished for each file of which a part is left out, its name and the reason
 */
public record StandingFiles(List<TableFile> tables, List<String> unfinished) {
    private static final long POLL_MILLIS = 100;

    /** A job that goes on to follow the folder trusts a file's own time only where two clocks cannot be that far apart. */
    private static final Duration LONG_AGO = Duration.ofMinutes(1);

    /** Whether a file has been unchanged for so long that a job need not watch it to take it for quiet. */
    public static boolean isOld(DataFile file) {
        return System.currentTimeMillis() - file.modified() >= LONG_AGO.toMillis();
    }

    /**
     * @param once whether the files will not be looked at again. A last line without a break is then given its time to
     *     grow or to become quiet.
     */
    public static StandingFiles of(List<DataFile> files, FileSet set, List<String> wanted, boolean once) {
        long start = System.currentTimeMillis();
        StandingFiles standing = new StandingFiles(new ArrayList<>(), new ArrayList<>());
        for (DataFile file : files) {
            WholePart part = WholePart.of(file, set, wanted, isOld(file));
            if (once && part.dependsOnQuiet()) {
                for (DataFile later :
                        awaitChange(file, Math.min(file.modified(), start) + WholePart.QUIET.toMillis())) {
                    standing.add(later, WholePart.of(later, set, wanted, later.equals(file)));
                }
            } else {
                standing.add(file, part);
            }
        }
        return standing;
    }

    private void add(DataFile file, WholePart part) {
        if (part.table() != null) {
            tables.add(part.table());
        }
        if (part.rest() != null) {
            unfinished.add(file.unfinished(part.rest()));
        }
    }

    /** The file as it is when it changes or the time has come, or nothing if it has gone. */
    private static List<DataFile> awaitChange(DataFile file, long until) {
        try {
            List<DataFile> now = FileListing.list(file.path());
            while (now.equals(List.of(file)) && System.currentTimeMillis() < until) {
                Thread.sleep(POLL_MILLIS);
                now = FileListing.list(file.path());
            }
            return now;
        } catch (IOException failed) {
            throw file.unreadable(failed);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
