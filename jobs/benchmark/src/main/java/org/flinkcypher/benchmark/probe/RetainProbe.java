package org.flinkcypher.benchmark.probe;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.report.Unit;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.TableSettings;

/**
 * Streams an endless chain with text keys through a window, and weighs the last checkpoint of each window after the
 * first, which fills it. Arguments: the changes a second and the parallelism.
 */
public final class RetainProbe {
    private static final int WINDOW_SECONDS = 3;
    private static final long WINDOW = WINDOW_SECONDS * 1000L;
    private static final int WINDOWS = 11;
    private static final String QUERY =
            "MATCH (a)-[:FOLLOWS]->(b)-[:FOLLOWS]->(c) WHERE a.id <> c.id RETURN count(*) AS n";

    private RetainProbe() {}

    public static void main(String[] arguments) throws Exception {
        Chain script = new Chain(Integer.parseInt(arguments[0]));
        Path checkpoints = Files.createTempDirectory("checkpoints");
        Map<String, String> settings = Map.of(
                "parallelism.default",
                arguments[1],
                "execution.checkpointing.interval",
                "1s",
                "execution.checkpointing.dir",
                checkpoints.toUri().toString(),
                "execution.checkpointing.num-retained",
                "1000");
        JobClient job = LiveJob.start(QUERY, new TableSettings(true, WINDOW), script, settings);
        CompletableFuture.anyOf(PacedSource.START, job.getJobExecutionResult()).get();
        long start = PacedSource.START.get();
        double[] megabytes = new double[WINDOWS + 1];
        for (int window = 2; window <= WINDOWS; window++) {
            Thread.sleep(Math.max(0, start + window * WINDOW - System.currentTimeMillis()));
            megabytes[window] = newestCheckpointBytes(checkpoints) / 1e6;
        }
        job.getJobExecutionResult().get();
        for (Map.Entry<Long, Long> count : LiveJob.COUNTS.tailMap(start).entrySet()) {
            long present = IntStream.range(0, script.changes())
                    .mapToLong(index -> count.getKey() - script.timeOf(start, index))
                    .filter(age -> age >= 0 && age < WINDOW)
                    .count();
            RunFailure.check(
                    Answer.ofRow(Map.of("n", count.getValue())),
                    Answer.ofRow(Map.of("n", present - 1)),
                    "at " + count.getKey());
        }
        for (int window = 2; window <= WINDOWS; window++) {
            new Figure("window " + window, Unit.MEGABYTES, megabytes[window]).print();
        }
        new Figure("last over second", Unit.TIMES, megabytes[WINDOWS] / megabytes[2]).print();
    }

    private static long newestCheckpointBytes(Path checkpoints) throws IOException {
        try (Stream<Path> files = Files.walk(checkpoints, 2)) {
            File newest = files.map(Path::toFile)
                    .filter(folder -> new File(folder, "_metadata").exists())
                    .max(Comparator.comparingLong(File::lastModified))
                    .orElseThrow(() -> new IllegalStateException("No checkpoint has been completed"));
            return Arrays.stream(newest.listFiles()).mapToLong(File::length).sum();
        }
    }

    private record Chain(int changesASecond) implements PacedSource.Script {
        @Override
        public int changes() {
            return changesASecond * (WINDOWS * WINDOW_SECONDS + 1);
        }

        @Override
        public void change(int index, long time, ChangeBuilder rows) {
            // Keys of one length, so that their growth is not taken for a leak.
            long number = 1_000_000_000L + index;
            rows.key().set("follows-" + number);
            rows.start().set("person-" + number);
            rows.end().set("person-" + (number + 1));
            rows.upsert(time, 0, index);
        }
    }
}
