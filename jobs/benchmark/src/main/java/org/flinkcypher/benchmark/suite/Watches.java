package org.flinkcypher.benchmark.suite;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.data.Replay;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.process.Watched;

/**
 * Times our {@code watch}. It reads and sorts a file of changes before its first answer, so the time between answers
 * leaves that work out. The changes therefore cost that time plus however much longer the first answer takes than in a
 * second run without them.
 *
 * @param options further arguments of {@code watch}
 */
record Watches(Launcher launcher, List<String> options) {
    /** @param loadSeconds from the start of the process to the first answer, without the changes */
    record Timing(double loadSeconds, double changesASecond) {}

    /** The Flink settings for RocksDB with checkpoints, for us and for Flink SQL. */
    static List<String> rocksDb(Launcher launcher) {
        return List.of(
                "state.backend.type=rocksdb",
                "taskmanager.memory.managed.size=1g",
                "execution.checkpointing.interval=5s",
                "execution.checkpointing.incremental=true",
                "execution.checkpointing.dir="
                        + launcher.scratchFolder("checkpoints").toUri());
    }

    static Watches onHeap(Launcher launcher) {
        return new Watches(launcher, List.of());
    }

    static Watches onRocksDb(Launcher launcher) {
        return new Watches(
                launcher,
                rocksDb(launcher).stream().map(setting -> "-D" + setting).toList());
    }

    Timing time(Follows follows, String query) throws Exception {
        return time(follows.replay(), Follows.cypher(query), follows.initialAnswer(query), follows.finalAnswer(query));
    }

    Timing time(Replay replay, String query, Path initialAnswer, Path finalAnswer) throws Exception {
        Watched whole = run(replay.stream(), query).check(initialAnswer, finalAnswer);
        Watched baseline = run(replay.baseline(), query);
        RunFailure.check(baseline.initial(), Answer.read(initialAnswer), "without the changes");
        double seconds = whole.changeSeconds() + Math.max(0, whole.loaded() - baseline.loaded());
        return new Timing(baseline.loaded(), replay.changes() / seconds);
    }

    Watched run(Path graph, String query) throws Exception {
        List<Object> arguments = new ArrayList<>(List.of("watch", "--graph", graph, "--every", "1s"));
        arguments.addAll(List.of("--format", "jsonl", "--marks", "--parallelism", launcher.cores()));
        arguments.addAll(options);
        arguments.add(query);
        return Watched.of(launcher.ours(arguments).output());
    }
}
