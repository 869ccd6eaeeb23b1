package org.flinkcypher.benchmark.suite;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.process.Child;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.process.Watched;

/**
 * All that a {@code watch} on the heap keeps once it has answered, in bytes. It is weighed from outside the process, so
 * that every release is weighed alike and nothing is left out.
 *
 * @param heap the live objects after the next checkpoint
 */
record StateSize(long heap, long savepoint) {
    private static final String CHECKPOINT = "chk-";
    private static final String CHECKPOINT_PAUSE = "2s";
    private static final long LOOK_EVERY_MILLIS = 50;

    /**
     * @param graph follows a folder, so that the job does not end
     * @param queries the arguments that give {@code count} queries
     */
    static StateSize of(Launcher launcher, Path graph, List<String> queries, int count, Path answer) throws Exception {
        Path folder = launcher.scratchFolder("checkpoints");
        Watches watches = Watches.onHeap(launcher)
                .withOptions(List.of(
                        "--checkpoints=" + folder,
                        "--checkpoint-every=" + CHECKPOINT_PAUSE,
                        "-Dexecution.checkpointing.min-pause=" + CHECKPOINT_PAUSE));
        try (Child job = launcher.ours(watches.arguments(graph, queries))) {
            RunFailure.check(initialAnswers(job, count), Answer.read(answer), "in the initial graph");
            awaitCheckpoint(job, folder);
            long heap = job.liveHeapBytes();
            job.stop();
            return new StateSize(heap, savepointBytes(folder));
        }
    }

    StateSize minus(StateSize other) {
        return new StateSize(heap - other.heap, savepoint - other.savepoint);
    }

    private static Answer initialAnswers(Child job, int count) throws Exception {
        List<Child.Line> lines = new ArrayList<>();
        for (int complete = 0; complete < count; ) {
            Child.Line line = job.next(0);
            lines.add(line);
            complete += line.text().endsWith("\"time\":null,\"complete\":true}") ? 1 : 0;
        }
        return Watched.of(lines.stream()).initial();
    }

    /** A checkpoint's folder appears when it starts, and its metadata when it is complete. */
    private static void awaitCheckpoint(Child job, Path folder) throws Exception {
        List<File> earlier = checkpoints(folder);
        while (checkpoints(folder).stream()
                .noneMatch(checkpoint -> !earlier.contains(checkpoint) && new File(checkpoint, "_metadata").exists())) {
            job.requireRunning();
            Thread.sleep(LOOK_EVERY_MILLIS);
        }
    }

    private static List<File> checkpoints(Path folder) {
        return children(folder.toFile())
                .flatMap(StateSize::children)
                .filter(file -> file.getName().startsWith(CHECKPOINT))
                .toList();
    }

    private static Stream<File> children(File folder) {
        return Stream.ofNullable(folder.listFiles()).flatMap(Arrays::stream);
    }

    private static long savepointBytes(Path folder) throws IOException, RunFailure {
        File savepoint = children(folder.toFile())
                .filter(file -> file.getName().startsWith("savepoint-"))
                .findAny()
                .orElseThrow(() -> new RunFailure("no savepoint", "the job stopped without one"));
        try (Stream<Path> files = Files.walk(savepoint.toPath())) {
            return files.map(Path::toFile)
                    .filter(File::isFile)
                    .mapToLong(File::length)
                    .sum();
        }
    }
}
