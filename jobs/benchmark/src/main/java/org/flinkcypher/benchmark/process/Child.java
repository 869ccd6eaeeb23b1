package org.flinkcypher.benchmark.process;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running engine, whose time is limited. */
public final class Child implements AutoCloseable {
    /** For the shell's {@code time}, which writes it as the last line of the log. */
    static final String TIME_FORMAT = "CPU seconds: %U %S";

    private static final Pattern CPU_TIMES = Pattern.compile("CPU seconds: (\\S+) (\\S+)\\s*$");
    private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("Total +\\d+ +(\\d+)");
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("OutOfMemoryError|out of memory|buffer pool is full", Pattern.CASE_INSENSITIVE);

    private final Process process;
    private final Path log;
    private final Duration timeout;
    private final long started = System.nanoTime();
    private final Output output;
    private final Thread stopper = new Thread(this::kill);

    /** A line of output, and how many seconds after the start it came. */
    public record Line(double seconds, String text) {}

    Child(ProcessBuilder command, Path log, Duration timeout) throws IOException {
        this.log = log;
        this.timeout = timeout;
        process = command.redirectError(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(stopper);
        output = new Output(process.getInputStream(), this::seconds);
    }

    public double seconds() {
        return (System.nanoTime() - started) / 1e9;
    }

    void send(String text) throws IOException, RunFailure {
        try {
            process.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
        } catch (IOException closed) {
            throw failure();
        }
    }

    /** The next line, which must come within the time allowed after the given second. */
    public Line next(double since) throws IOException, InterruptedException, RunFailure {
        try {
            Optional<Line> line = output.next(timeout.toMillis() - (long) ((seconds() - since) * 1000));
            if (line.isEmpty()) {
                throw failure();
            }
            return line.get();
        } catch (TimeoutException late) {
            throw timedOut();
        }
    }

    /** All output of a process that must end well, and in time. Closes it. */
    public Stream<Line> output() throws IOException, InterruptedException, RunFailure {
        try {
            process.getOutputStream().close();
            awaitEnd();
            return output.all();
        } finally {
            close();
        }
    }

    /** Fails if the process has ended, or its time is up. */
    public void requireRunning() throws IOException, RunFailure {
        if (!process.isAlive()) {
            throw failure();
        } else if (seconds() > timeout.toSeconds()) {
            throw timedOut();
        }
    }

    /** Sends SIGTERM, after which the process must end well. */
    public void stop() throws IOException, InterruptedException, RunFailure {
        process.toHandle().destroy();
        awaitEnd();
    }

    /** What a process from {@link Launcher#oursTimed} has used in all, once it has ended. */
    public double cpuSeconds() throws IOException, RunFailure {
        Matcher times = CPU_TIMES.matcher(errors());
        if (!times.find()) {
            throw failure();
        }
        // The shell writes the decimal mark of its locale.
        return Stream.of(times.group(1), times.group(2))
                .mapToDouble(seconds -> Double.parseDouble(seconds.replace(',', '.')))
                .sum();
    }

    /** The size of all objects in a running JVM, after a full collection. */
    public long liveHeapBytes() throws IOException, RunFailure {
        Process jcmd = new ProcessBuilder(
                        Launcher.jdkTool("jcmd").toString(), Long.toString(process.pid()), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String histogram = new String(jcmd.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Matcher total = HISTOGRAM_TOTAL.matcher(histogram);
        if (!total.find()) {
            throw new RunFailure("not weighed", Ascii.truncate(histogram, 600, "..."));
        }
        return Long.parseLong(total.group(1));
    }

    private void awaitEnd() throws IOException, InterruptedException, RunFailure {
        if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
            throw timedOut();
        } else if (process.exitValue() != 0) {
            throw failure();
        }
    }

    private String errors() throws IOException {
        return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    }

    private RunFailure timedOut() {
        return new RunFailure("over " + timeout.toSeconds() + " s", "see " + log);
    }

    private RunFailure failure() throws IOException {
        String errors = errors();
        String summary = OUT_OF_MEMORY.matcher(errors).find() ? "out of memory" : "failed";
        return new RunFailure(summary, "see " + log + "\n" + Ascii.truncate(errors, 600, "..."));
    }

    private void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(stopper);
    }
}
