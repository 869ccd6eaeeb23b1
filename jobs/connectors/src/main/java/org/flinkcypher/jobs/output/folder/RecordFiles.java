package org.flinkcypher.jobs.output.folder;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.flinkcypher.jobs.output.history.OutputRecord;
import org.flinkcypher.jobs.output.history.StoredJson;

/**
 * Keeps a folder's record in the hidden folder {@code .history}, and lets one writer at a time change it.
 *
 * <p>File systems offer no lock, so a writer first leaves a claim, {@code TERM-WRITER.claim}, with a term above all
 * others, and then reads the record. It writes records as {@code TERM-WRITER-STEP.json}, and after each looks for a later
 * claim. Of two writers at least one therefore sees the other before it commits a file. The last name is the record.
 */
final class RecordFiles {
    static final String FOLDER = ".history";

    private static final Pattern OURS = Pattern.compile("\\d{10}-[0-9a-f]{8}(\\.claim|-\\d{12}\\.json)");
    private static final int TERM_DIGITS = 10;

    private final OutputFiles folder;
    private String writer = "";
    private long step;

    /**
     * @param files how many result files the folder has
     * @param sequence that of the last ones
     * @param hidden their names before they were renamed, by which anyone can finish a commit that was cut short
     */
    record Stored(OutputRecord record, long files, long sequence, List<String> hidden) {}

    RecordFiles(OutputFiles output) {
        folder = new OutputFiles(output.file(FOLDER));
    }

    Optional<Stored> read() throws IOException {
        Optional<String> last =
                names().stream().filter(name -> name.endsWith(".json")).max(String::compareTo);
        if (last.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = folder.open(last.get())) {
            return Optional.of(StoredJson.read(
                    in.readAllBytes(), Stored.class, folder.file(last.get()).getPath()));
        } catch (FileNotFoundException unreadable) {
            if (folder.has(last.get())) {
                throw unreadable;
            }
            return read();
        }
    }

    void claim() throws IOException {
        long term = names().stream()
                .mapToLong(name -> Long.parseLong(name.substring(0, TERM_DIGITS)))
                .max()
                .orElse(0);
        writer = String.format(Locale.ROOT, "%010d-%s", term + 1, PartName.newRun());
        folder.create(claimName()).close();
    }

    void withdraw() throws IOException {
        folder.delete(claimName());
    }

    /** Returns false if the folder has another writer by now. */
    boolean write(Stored record) throws IOException {
        if (!isMine()) {
            return false;
        }
        String name = String.format(Locale.ROOT, "%s-%012d.json", writer, ++step);
        String unfinished = name + ".inprogress";
        try (FSDataOutputStream out = folder.create(unfinished)) {
            out.write(StoredJson.write(record));
            out.sync();
        }
        folder.rename(unfinished, name);
        if (!isMine()) {
            folder.delete(name);
            return false;
        }
        for (String earlier : folder.names()) {
            if (earlier.compareTo(name) < 0 && OURS.matcher(earlier).lookingAt()) {
                folder.delete(earlier);
            }
        }
        return true;
    }

    /** A claim sorts after the records of its writer. */
    private boolean isMine() throws IOException {
        List<String> names = names();
        return !names.isEmpty() && names.get(names.size() - 1).equals(claimName());
    }

    private String claimName() {
        return writer + ".claim";
    }

    private List<String> names() throws IOException {
        return folder.names().stream().filter(OURS.asMatchPredicate()).toList();
    }
}
