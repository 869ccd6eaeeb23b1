package org.flinkcypher.jobs.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionFactory;
import org.flinkcypher.jobs.cli.Main;
import org.flinkcypher.jobs.terminal.Console;

/** A command that keeps running in this process. */
public final class Watch implements AutoCloseable {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final FutureTask<Integer> status;
    private final Thread thread;

    public Watch(List<String> arguments) {
        Console console = new Console(InputStream.nullInputStream(), out, err, false);
        status = new FutureTask<>(() -> Main.run(console, arguments.toArray(String[]::new)));
        thread = new Thread(status);
        thread.start();
    }

    Changelog changes() {
        String text = out.toString(UTF_8);
        return Changelog.of(
                text.substring(0, text.lastIndexOf('\n') + 1).lines().toList());
    }

    public String output() {
        return out.toString(UTF_8);
    }

    public String errors() {
        return err.toString(UTF_8);
    }

    public ConditionFactory await() {
        return ChildJvm.await()
                .failFast(() -> assertThat(status.isDone())
                        .withFailMessage(() -> "The command has ended: " + errors())
                        .isFalse());
    }

    /** Waits until the changes so far add up to these rows. */
    public void awaitRows(String... rows) {
        await().untilAsserted(() -> assertThat(changes().rows()).containsExactlyInAnyOrder(rows));
    }

    public int exitStatus() throws Exception {
        return status.get(ChildJvm.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    public void interrupt() {
        thread.interrupt();
    }

    /** Presses Ctrl-C, and waits for the savepoint. */
    public void stop() throws Exception {
        thread.interrupt();
        assertThat(exitStatus()).as(errors()).isZero();
    }

    @Override
    public void close() {
        ChildJvm.await().until(() -> {
            thread.interrupt();
            thread.join(2000);
            return !thread.isAlive();
        });
    }
}
