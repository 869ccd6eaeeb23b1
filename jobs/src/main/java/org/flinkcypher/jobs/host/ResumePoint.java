package org.flinkcypher.jobs.host;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.api.Savepoint;
import org.flinkcypher.jobs.output.UsageException;

/** A completed checkpoint or a savepoint. */
public record ResumePoint(String path) {
    private static final String METADATA = "_metadata";

    /** Checkpoints lie in FOLDER/job id/chk-n, and savepoints right in FOLDER. */
    private static final int DEPTH = 2;

    private static final Pattern JOB_ID = Pattern.compile("[0-9a-f]{32}");

    /** The one at {@code folder}, or else the newest inside it. The folders of other watches in it are left out. */
    public static Optional<ResumePoint> latestIn(String folder) throws IOException {
        Path path = new Path(folder);
        FileSystem files = path.getFileSystem();
        List<FileStatus> found = new ArrayList<>();
        collect(files, path.getName().equals(METADATA) ? path.getParent() : path, DEPTH, found);
        return found.stream()
                .max(Comparator.comparingLong(FileStatus::getModificationTime))
                .map(metadata -> new ResumePoint(
                        metadata.getPath().getParent().makeQualified(files).toString()));
    }

    private static void collect(FileSystem files, Path folder, int depth, List<FileStatus> found) throws IOException {
        FileStatus[] entries = files.exists(folder) ? files.listStatus(folder) : null;
        for (FileStatus entry : entries == null ? new FileStatus[0] : entries) {
            if (entry.getPath().getName().equals(METADATA)) {
                found.add(entry);
            } else if (entry.isDir() && depth > 0) {
                boolean ofJob = JOB_ID.matcher(entry.getPath().getName()).matches();
                collect(files, entry.getPath(), ofJob ? depth - 1 : 0, found);
            }
        }
    }

    /** Ids ascend from a job to the one that resumes it. */
    public long checkpointId() {
        return read().checkpointId();
    }

    public Savepoint read() {
        try {
            return Savepoint.at(path);
        } catch (IOException | IllegalArgumentException e) {
            throw new UsageException(path + " is not a checkpoint or savepoint that can be read: " + e);
        }
    }
}
