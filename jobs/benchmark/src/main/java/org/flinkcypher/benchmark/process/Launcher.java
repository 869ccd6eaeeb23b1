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
 */
public record Launcher(Product product, Path logs, Path scratch, int cores, int heapMegabytes, Duration timeout) {

    public Launcher withProduct(Product other) {
        return new Launcher(other, logs, scratch, cores, heapMegabytes, timeout);
    }

    public Launcher withHeap(int megabytes) {
        return new Launcher(product, logs, scratch, cores, megabytes, timeout);
    }

    public Launcher withTimeout(Duration longer) {
        return new Launcher(product, logs, scratch, cores, heapMegabytes, longer);
    }

    /** A place for the files of one process. It is emptied before the next one starts. */
    public Path scratchFolder(String name) {
        return scratch.resolve(name);
    }

    /** Runs our command line. */
    public Child ours(List<?> arguments) throws IOException {
        return ours(List.of(), arguments);
    }

    /** The same under a shell, which notes the {@link Child#cpuSeconds}. */
    public Child oursTimed(List<?> arguments) throws IOException {
        return ours(List.of("bash", "-c", "TIMEFORMAT='" + Child.TIME_FORMAT + "'; time \"$@\"", "bash"), arguments);
    }

    private Child ours(List<String> wrapper, List<?> arguments) throws IOException {
        List<Object> command = new ArrayList<>(wrapper);
        command.add(product.command());
        command.addAll(arguments);
        List<String> options = new ArrayList<>(jvmOptions());
        options.addAll(product.jvmOptions());
        return start("flink-cypher", command, Map.of("FLINK_CYPHER_OPTS", String.join(" ", options)));
    }

    /** Runs a main class of this module or its libraries. */
    public Child java(Class<?> main, Object... arguments) throws IOException {
        List<Object> command = new ArrayList<>(List.of(jdkTool("java")));
        command.addAll(jvmOptions());
        // As our launcher sets them. It also fixes the young generation, but a small one did not help Flink SQL.
        command.addAll(List.of("-XX:+UseParallelGC", "-XX:InitialRAMPercentage=10", "-XX:MetaspaceSize=256m"));
        for (String opened : List.of("java.lang", "java.nio", "java.util", "java.io", "sun.nio.ch")) {
            command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
        }
        command.addAll(List.of("-cp", product.classPath(), main.getName()));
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

    static Path jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name);
    }

    private List<String> jvmOptions() {
        return List.of("-Xmx" + heapMegabytes + "m", "-Djava.io.tmpdir=" + scratch);
    }
}
