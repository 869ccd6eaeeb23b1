package org.flinkcypher.jobs.terminal;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/** A line on a terminal that says, once a wait grows long, that work goes on. */
final class ProgressLine {
    private static final long FIRST_AFTER_MILLIS = 3000;
    private static final long REDRAW_MILLIS = 500;
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream terminal;
    private final Timer timer = new Timer("Progress", true);
    private final long started = System.nanoTime();
    private boolean visible;
    private boolean stopped;

    ProgressLine(PrintStream terminal, Supplier<String> activity) {
        this.terminal = terminal;
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        draw(activity.get());
                    }
                },
                FIRST_AFTER_MILLIS,
                REDRAW_MILLIS);
    }

    private synchronized void draw(String activity) {
        if (!stopped) {
            long seconds = Duration.ofNanos(System.nanoTime() - started).toSeconds();
            terminal.print(ERASE_LINE + seconds + " s: " + activity);
            terminal.flush();
            visible = true;
        }
    }

    /** Prints a message in its place; the line comes back below it. */
    synchronized void println(String message) {
        erase();
        terminal.println(message);
    }

    synchronized void stop() {
        stopped = true;
        timer.cancel();
        erase();
    }

    private void erase() {
        if (visible) {
            terminal.print(ERASE_LINE);
            terminal.flush();
            visible = false;
        }
    }
}
