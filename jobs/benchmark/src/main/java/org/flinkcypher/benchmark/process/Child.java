package org.flinkcypher.benchmark.process;

import com.google.common.base.Ascii;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A running engine. Its lines are only stamped as they come; they are parsed once the clock has stopped. */
public final class Child implements AutoCloseable {
    private static final Line END = new Line(0, "");
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("OutOfMemoryError|out of memory|buffer pool is full", Pattern.CASE_INSENSITIVE);

    private final Process process;
    private final Path log;
    private final Duration timeout;
    private final long started = System.nanoTime();
    private final BlockingQueue<Line> lines = new LinkedBlockingQueue<>();
    private final Thread stopper = new Thread(this::kill);

    /** A line of output, and how many seconds after the start it came. */
    public record Line(double seconds, String text) {}

    Child(ProcessBuilder command, Path log, Duration timeout) throws IOException {
        this.log = log;
        this.timeout = timeout;
        process = command.redirectError(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(stopper);
        Thread reader = new Thread(this::read);
        reader.setDaemon(true);
        reader.start();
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
    Line next(double since) throws IOException, InterruptedException, RunFailure {
        Optional<Line> line = poll(since);
        if (line.isEmpty()) {
            throw failure();
        }
        return line.get();
    }

    /** All output of a process that must end well, and in time. Closes it. */
    public List<Line> output() throws IOException, InterruptedException, RunFailure {
        try {
            process.getOutputStream().close();
            if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw timedOut();
            } else if (process.exitValue() != 0) {
                throw failure();
            }
            List<Line> all = new ArrayList<>();
            for (Optional<Line> line = poll(seconds()); line.isPresent(); line = poll(seconds())) {
                all.add(line.get());
            }
            return all;
        } finally {
            close();
        }
    }

    private Optional<Line> poll(double since) throws InterruptedException, RunFailure {
        Line line = lines.poll(timeout.toMillis() - (long) ((seconds() - since) * 1000), TimeUnit.MILLISECONDS);
        if (line == null) {
            throw timedOut();
        }
        return line == END ? Optional.empty() : Optional.of(line);
    }

    private void read() {
        try (BufferedReader reader = process.inputReader(StandardCharsets.UTF_8)) {
            for (String text = reader.readLine(); text != null; text = reader.readLine()) {
                lines.add(new Line(seconds(), text));
            }
        } catch (IOException killed) {
            // The output of a process that we have ended is not wanted.
        } finally {
            lines.add(END);
        }
    }

    private RunFailure timedOut() {
        return new RunFailure("over " + timeout.toSeconds() + " s", "see " + log);
    }

    private RunFailure failure() throws IOException {
        String errors = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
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
