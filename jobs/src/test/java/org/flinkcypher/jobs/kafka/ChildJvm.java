package org.flinkcypher.jobs.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A JVM that a test starts. It ends when it is closed, and also when the test's own JVM dies without closing it. */
public final class ChildJvm implements AutoCloseable {
    /** How long a test waits for anything. Only a failing test waits that long, and {@code -Dpatience=30} shortens it. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 240));

    public static final String TEST_CLASSPATH = System.getProperty("java.class.path");

    /** The system property by which a child knows that it is one. */
    public static final String IS_CHILD = "childJvm";

    private static final int FIRST_PORT = 10_000;
    private static final int FIRST_EPHEMERAL_PORT = 32_768;

    private final Process process;
    private final Path output;
    private final Path errors;

    /** Standard output and standard error go to new files in {@code folder}. */
    public ChildJvm(
            Path folder,
            String classpath,
            List<String> jvmOptions,
            Map<String, String> environment,
            String mainClass,
            List<String> arguments)
            throws IOException {
        String name = mainClass.substring(mainClass.lastIndexOf('.') + 1);
        output = Files.createTempFile(folder, name, ".out");
        errors = Files.createTempFile(folder, name, ".err");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-D" + IS_CHILD + "=true",
                "-Djava.io.tmpdir=" + folder,
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", classpath, Leash.class.getName(), mainClass));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    public static ConditionFactory await() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread();
    }

    /** One that the system does not hand out by itself, or a test in another JVM could get it before the child binds it. */
    public static int freePort() throws IOException {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(FIRST_PORT, FIRST_EPHEMERAL_PORT);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                // Another is tried.
            }
        }
    }

    /** Waits for a condition, but fails at once, with what the process said, if the process ends first. */
    public ConditionFactory awaitWhileAlive() {
        return await().failFast(() -> {
            if (!process.isAlive()) {
                throw new AssertionError("Exit status " + process.exitValue() + "\n" + output() + errors());
            }
        });
    }

    /** Sends SIGTERM. Unlike {@link Process#destroy}, this leaves standard input open. */
    void terminate() {
        process.toHandle().destroy();
    }

    int exitStatus() throws InterruptedException {
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new AssertionError("The process is still running\n" + output() + errors());
        }
        return process.exitValue();
    }

    long pid() {
        return process.pid();
    }

    public String output() {
        return read(output);
    }

    public String errors() {
        return read(errors);
    }

    /** Kills the process, with no chance to clean up. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a main class, and halts when standard input closes, as it does when the parent is gone. */
    static final class Leash {
        private Leash() {}

        public static void main(String[] arguments) throws Throwable {
            Thread watcher = new Thread(() -> {
                try {
                    System.in.transferTo(OutputStream.nullOutputStream());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                } finally {
                    Runtime.getRuntime().halt(3);
                }
            });
            watcher.setDaemon(true);
            watcher.start();
            try {
                Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object)
                        Arrays.copyOfRange(arguments, 1, arguments.length));
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }
}
