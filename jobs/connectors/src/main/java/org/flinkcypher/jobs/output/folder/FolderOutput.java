package org.flinkcypher.jobs.output.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.util.function.ThrowingConsumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.JsonLinesFormat;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.folder.RecordFiles.Stored;
import org.flinkcypher.jobs.output.history.Output;
import org.flinkcypher.jobs.output.history.OutputRecord;

/**
 * The folder of one query. Rows are staged as hidden files. A commit writes the record, which lists them, and then
 * renames them.
 */
final class FolderOutput implements Output {
    private final OutputFiles folder;
    private final String run;
    private final RecordFiles records;

    /** While a job runs, files that a reader has taken away do not stop it. */
    private boolean running;

    private long files;
    private long sequence;

    FolderOutput(OutputFiles folder, String run, boolean restarted) {
        this.folder = folder;
        this.run = run;
        this.records = new RecordFiles(folder);
        this.running = restarted;
    }

    /** The record, and the files that were committed while it stood. */
    private record View(Optional<Stored> stored, List<PartName> committed) {}

    @Override
    public OutputRecord look() throws IOException {
        return judge(view());
    }

    /** A writer that commits in the meantime would make the files seem to disagree with the record. */
    private View view() throws IOException {
        while (true) {
            Optional<Stored> stored = records.read();
            List<PartName> committed = committed(stored);
            if (records.read().equals(stored)) {
                return new View(stored, committed);
            }
        }
    }

    private OutputRecord judge(View view) {
        Optional<Stored> stored = view.stored();
        if (running && stored.isPresent()) {
            return stored.get().record();
        }
        int found = view.committed().size();
        if (stored.isEmpty() || stored.get().files() == 0) {
            return found > 0
                    ? OutputRecord.UNRECORDED
                    : stored.map(Stored::record).orElse(OutputRecord.NOTHING);
        }
        OutputRecord record = stored.get().record();
        if (found == 0) {
            return OutputRecord.NOTHING;
        }
        return found < stored.get().files() ? record.incomplete() : record;
    }

    /** The visible files, and those that the record has committed but that are still to be renamed. */
    private List<PartName> committed(Optional<Stored> stored) throws IOException {
        List<String> hidden = stored.map(Stored::hidden).orElse(List.of());
        return folder.parts().stream()
                .filter(part -> !part.isHidden() || hidden.contains(part.fileName()))
                .toList();
    }

    /** Files are only removed on purpose, and what is left is then all that the folder holds. */
    @Override
    public boolean isTrimmed() {
        return false;
    }

    @Override
    public void readAll(ThrowingConsumer<Outgoing, Exception> rows) throws Exception {
        for (PartName part : committed(records.read())) {
            if (!part.extension().equals(new JsonLinesFormat().extension())) {
                throw new UsageException("--reconcile reads only jsonl, and not "
                        + folder.file(part.fileName()).getPath() + ". Choose another --out.");
            }
            try (BufferedReader lines =
                    new BufferedReader(new InputStreamReader(folder.open(part.fileName()), UTF_8))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    rows.accept(new Outgoing(Snapshots.INITIAL, null, null, line));
                }
            }
        }
    }

    /** That release numbered its files by checkpoint. */
    @Override
    public void requireEndsAt(long checkpoint, long snapshot) throws IOException {
        List<PartName> parts = folder.parts();
        long last = lastSequence(parts);
        String name = "The folder " + folder.path().getPath();
        if (last > checkpoint) {
            throw new UsageException(
                    name + " holds results written after the checkpoint to resume from, which would "
                            + "be written twice. Resume from the latest one, or start afresh with --reconcile in place of --resume.");
        }
        // A run that crashed before its first checkpoint has left hidden files, whose rows the next run wrote again.
        Set<String> lastRuns = parts.stream()
                .filter(part -> !part.isHidden() && part.sequence() == last)
                .map(PartName::run)
                .collect(Collectors.toSet());
        if (parts.stream()
                .filter(part -> !part.run().equals(run) && part.sequence() <= checkpoint)
                .filter(part -> part.sequence() > last || (part.sequence() == last && lastRuns.contains(part.run())))
                .anyMatch(part -> !parts.contains(part.committedAs(part.sequence())))) {
            throw new UsageException(name + " has files that release 0.1.0 has not committed. Resume with that release "
                    + "and stop it with a savepoint, or start afresh with --reconcile in place of --resume.");
        }
    }

    private static long lastSequence(List<PartName> parts) {
        return parts.stream()
                .filter(part -> !part.isHidden())
                .mapToLong(PartName::sequence)
                .max()
                .orElse(0);
    }

    @Override
    public String stage(String query, byte[] fileName) {
        return new String(fileName, UTF_8);
    }

    @Override
    public boolean isStaged(String name) throws IOException {
        return folder.has(name);
    }

    /** The file has been renamed, or will be by the claim. */
    @Override
    public void drop(String name) {}

    @Override
    public boolean claim(OutputRecord before, OutputRecord after, List<String> staged, long checkpoint)
            throws IOException {
        records.claim();
        View view = view();
        if (!judge(view).equals(before)) {
            records.withdraw();
            return false;
        }
        Optional<Stored> stored = view.stored();
        List<PartName> parts = folder.parts();
        files = running && stored.isPresent()
                ? stored.get().files()
                : view.committed().size();
        sequence = Math.max(lastSequence(parts), stored.map(Stored::sequence).orElse(0L));
        // The record that was read may be one that its writer is about to take back. Its files show once it is ours.
        Stored adopted =
                new Stored(after, files, sequence, stored.map(Stored::hidden).orElse(List.of()));
        if (!records.write(adopted)) {
            return false;
        }
        reveal(adopted);
        running = true;
        for (PartName part : parts) {
            boolean mayBeInProgress = part.run().equals(run) && part.sequence() > checkpoint;
            if (part.isHidden() && !mayBeInProgress && !staged.contains(part.fileName())) {
                folder.delete(part.fileName());
            }
        }
        return true;
    }

    @Override
    public boolean commit(OutputRecord before, OutputRecord after, List<String> staged) throws IOException {
        files += staged.size();
        Stored next = new Stored(after, files, ++sequence, staged);
        if (!records.write(next)) {
            return false;
        }
        for (String name : staged) {
            folder.rename(name, visibleName(name, next));
        }
        return true;
    }

    private void reveal(Stored stored) throws IOException {
        for (String name : stored.hidden()) {
            if (folder.has(name)) {
                folder.rename(name, visibleName(name, stored));
            }
        }
    }

    private static String visibleName(String hidden, Stored commit) {
        return PartName.parse(hidden)
                .orElseThrow()
                .committedAs(commit.sequence())
                .fileName();
    }

    @Override
    public void close() {}
}
