package org.flinkcypher.jobs.host;

import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.cluster.Causes;
import org.flinkcypher.jobs.definition.Paths;

/** The folders that a job writes to. Tells from a failure which of them has run out of space. */
public final class Disks {
    private static final Pattern NO_SPACE = Pattern.compile("(?i)No space left on device|Disk quota exceeded");

    /** Flink removes what it has half written, so a disk that was full has some room again when we look. */
    private static final long NEARLY_FULL_BYTES = 64 << 20;

    private final List<Folder> folders = new ArrayList<>();
    private final ToLongFunction<Path> freeBytes;

    /** What a folder holds, and how to choose another. */
    public enum Use {
        CHECKPOINTS("checkpoints", "--checkpoints"),
        SAVEPOINTS("savepoints", "-D execution.checkpointing.savepoint-dir=DIR"),
        ROCKSDB("RocksDB's files", "-D state.backend.rocksdb.localdir=DIR"),
        TEMPORARY("temporary files", "FLINK_CYPHER_OPTS=-Djava.io.tmpdir=DIR"),
        OUTPUT("the output", "--out"),
        DEAD_LETTERS("dead letters", "--dead-letters");

        private final String contents;
        private final String option;

        Use(String contents, String option) {
            this.contents = contents;
            this.option = option;
        }
    }

    private record Folder(Use use, Path path) {
        @Override
        public String toString() {
            return use.contents + " in " + Paths.shown(path);
        }
    }

    /** @param freeBytes gives {@link Long#MAX_VALUE} for a disk that cannot be looked at from here */
    Disks(ToLongFunction<Path> freeBytes) {
        this.freeBytes = freeBytes;
    }

    static long freeOnLocalDisk(Path path) {
        File folder = "file".equals(path.toUri().getScheme()) ? new File(path.getPath()) : null;
        while (folder != null && !folder.exists()) {
            folder = folder.getParentFile();
        }
        return folder == null ? Long.MAX_VALUE : folder.getUsableSpace();
    }

    /** The system's own words for a full disk, if a cause has them. */
    public static Optional<String> noSpace(List<Throwable> causes) {
        return causes.stream()
                .map(cause -> String.valueOf(cause.getMessage()))
                .filter(NO_SPACE.asPredicate())
                .reduce((outer, inner) -> inner);
    }

    void add(Use use, String folder) {
        folders.add(new Folder(use, Paths.of(folder)));
    }

    /** Empty if the failure is not one of writing to a disk. */
    Optional<String> explain(List<Throwable> causes) {
        Optional<String> noSpace = noSpace(causes);
        if (noSpace.isPresent()) {
            return Optional.of(full(suspects(causes), " (" + noSpace.get() + ")"));
        }
        if (causes.stream().noneMatch(Causes::isUnwrittenCheckpoint)) {
            return Optional.empty();
        }
        List<Folder> ofState = folders.stream()
                .filter(folder -> List.of(Use.CHECKPOINTS, Use.SAVEPOINTS).contains(folder.use()))
                .toList();
        return Optional.of(
                nearlyFull(ofState).isEmpty()
                        ? "Flink could not write " + listed(ofState)
                                + ". Check that the folder can be written to, and that its disk has space for the state."
                        : full(nearlyFull(ofState), ""));
    }

    /** The innermost folder that a message names, or else those whose disks have no room. */
    private List<Folder> suspects(List<Throwable> causes) {
        return folders.stream()
                .filter(folder -> causes.stream()
                        .anyMatch(cause -> String.valueOf(cause.getMessage())
                                .contains(folder.path().getPath() + "/")))
                .max(Comparator.comparingInt(folder -> folder.path().getPath().length()))
                .map(List::of)
                .orElseGet(() -> nearlyFull(folders));
    }

    private List<Folder> nearlyFull(List<Folder> candidates) {
        return candidates.stream()
                .filter(folder -> freeBytes.applyAsLong(folder.path()) < NEARLY_FULL_BYTES)
                .toList();
    }

    private String full(List<Folder> suspects, String detail) {
        if (suspects.isEmpty()) {
            return "A disk is full" + detail + ". Free some space."
                    + (folders.isEmpty() ? "" : " Besides standard output, the job writes " + listed(folders) + ".");
        }
        return "The disk is full that holds " + listed(suspects) + detail + ". Free some space, or choose another with "
                + suspects.stream().map(folder -> folder.use().option).collect(Collectors.joining(" and ")) + ".";
    }

    private static String listed(List<Folder> some) {
        return some.stream().map(Folder::toString).collect(Collectors.joining(", "));
    }
}
