package org.flinkcypher.benchmark.suite;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.data.Replay;
import org.flinkcypher.benchmark.process.Child;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.process.Watched;

/**
 * Times our {@code watch}. It reads and sorts a file of changes before its first answer, so the time between answers
 * leaves that work out. The changes therefore cost that time plus however much longer the first answer takes than in a
 * second run without them.
 *
 * @param every the time between snapshots
 * @param options further arguments of {@code watch}
 */
record Watches(Launcher launcher, int parallelism, String every, List<String> options) {
    /**
     * @param loadSeconds from the start of the process to the first answer, without the changes
     * @param cpuMicrosAChange from the CPU time of the whole process, less that of the one without the changes
     */
    record Timing(double loadSeconds, double changesASecond, double cpuMicrosAChange) {}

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
        return new Watches(launcher, launcher.cores(), "1s", List.of());
    }

    static Watches onRocksDb(Launcher launcher) {
        return onHeap(launcher)
                .withOptions(rocksDb(launcher).stream()
                        .map(setting -> "-D" + setting)
                        .toList());
    }

    Watches withParallelism(int subtasks) {
        return new Watches(launcher, subtasks, every, options);
    }

    Watches withEvery(String duration) {
        return new Watches(launcher, parallelism, duration, options);
    }

    Watches withOptions(List<String> arguments) {
        return new Watches(launcher, parallelism, every, arguments);
    }

    Timing time(Follows follows, String query) throws Exception {
        return time(
                follows.replay(),
                List.of(Follows.cypher(query)),
                follows.initialAnswer(query),
                follows.finalAnswer(query));
    }

    /** @param queries the arguments that give them: a text, or {@code -f} and files */
    Timing time(Replay replay, List<String> queries, Path initialAnswer, Path finalAnswer) throws Exception {
        Child withChanges = launcher.oursTimed(arguments(replay.stream(), queries));
        Watched whole = Watched.of(withChanges.output()).check(initialAnswer, finalAnswer);
        Child without = launcher.oursTimed(arguments(replay.loadOnly(), queries));
        Watched load = Watched.of(without.output());
        RunFailure.check(load.initial(), Answer.read(initialAnswer), "without the changes");
        double seconds = whole.changeSeconds() + Math.max(0, whole.loaded() - load.loaded());
        double cpuSeconds = withChanges.cpuSeconds() - without.cpuSeconds();
        return new Timing(load.loaded(), replay.changes() / seconds, cpuSeconds * 1e6 / replay.changes());
    }

    Watched run(Path graph, String query) throws Exception {
        return Watched.of(launcher.ours(arguments(graph, List.of(query))).output());
    }

    List<Object> arguments(Path graph, List<String> queries) {
        List<Object> arguments = new ArrayList<>(List.of("watch", "--graph", graph, "--every", every));
        arguments.addAll(List.of("--format", "jsonl", "--marks", "--parallelism", parallelism));
        arguments.addAll(options);
        arguments.addAll(queries);
        return arguments;
    }
}
