package org.flinkcypher.benchmark.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.flinkcypher.benchmark.data.Cached;

/**
 * Starts engines alike: the same collector, heap and temporary folder, and the cores of this process.
 *
 * @param root the checkout whose command line is measured
 * @param ownOptions further JVM options for our processes, such as those of a profiler
 */
public record Launcher(
        Path root, Path logs, Path scratch, int cores, int heapMegabytes, Duration timeout, List<String> ownOptions) {

    public Launcher withHeap(int megabytes) {
        return new Launcher(root, logs, scratch, cores, megabytes, timeout, ownOptions);
    }

    public Launcher withTimeout(Duration longer) {
        return new Launcher(root, logs, scratch, cores, heapMegabytes, longer, ownOptions);
    }

    /** A place for the files of one process. It is emptied before the next one starts. */
    public Path scratchFolder(String name) {
        return scratch.resolve(name);
    }

    /** Runs our command line. */
    public Child ours(List<?> arguments) throws IOException {
        List<Object> command = new ArrayList<>(List.of(root.resolve("jobs/bin/flink-cypher")));
        command.addAll(arguments);
        List<String> options = new ArrayList<>(jvmOptions());
        options.addAll(ownOptions);
        return start("flink-cypher", command, Map.of("FLINK_CYPHER_OPTS", String.join(" ", options)));
    }

    /** Runs a main class of this module or its libraries. */
    public Child java(Class<?> main, Object... arguments) throws IOException {
        List<Object> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java")));
        command.addAll(jvmOptions());
        // As our launcher sets them. It also fixes the young generation, but a small one did not help Flink SQL.
        command.addAll(List.of("-XX:+UseParallelGC", "-XX:InitialRAMPercentage=10", "-XX:MetaspaceSize=256m"));
        for (String opened : List.of("java.lang", "java.nio", "java.util", "java.io", "sun.nio.ch")) {
            command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
        }
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(Arrays.asList(arguments));
        return start(main.getSimpleName(), command, Map.of());
    }

    public Child start(String name, List<?> command, Map<String, String> environment) throws IOException {
        Cached.delete(scratch);
        Files.createDirectories(scratch);
        Files.createDirectories(logs);
        ProcessBuilder builder =
                new ProcessBuilder(command.stream().map(String::valueOf).toList());
        builder.environment().putAll(environment);
        return new Child(builder, Files.createTempFile(logs, name + "-", ".log"), timeout);
    }

    private List<String> jvmOptions() {
        return List.of("-Xmx" + heapMegabytes + "m", "-Djava.io.tmpdir=" + scratch);
    }
}
