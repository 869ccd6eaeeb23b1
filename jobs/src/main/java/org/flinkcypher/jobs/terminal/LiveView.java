package org.flinkcypher.jobs.terminal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.output.ResultLayout;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;

/** Shows the current answers on a terminal and redraws them in place. */
public final class LiveView implements Display {
    private static final long REDRAW_MILLIS = 100;
    private static final int USUAL_COLUMNS = 80;
    private static final int USUAL_ROWS = 24;
    private static final String CURSOR_UP = "\033[%dA";
    private static final String ERASE_LINE = "\033[K";
    private static final String ERASE_BELOW = "\033[J";

    private final Terminal terminal;
    private final List<ShownAnswer> answers;
    private final Supplier<String> status;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> redrawing;
    private List<String> drawn = List.of();

    /** @param status the last line, which says how fast changes come in */
    public LiveView(Terminal terminal, List<ResultLayout> layouts, Supplier<String> status) {
        this.terminal = terminal;
        this.answers = layouts.stream().map(ShownAnswer::new).toList();
        this.status = status;
        // Typed keys would move the cursor. Closing the terminal restores its echo.
        terminal.echo(false);
        this.redrawing =
                timer.scheduleWithFixedDelay(this::redraw, REDRAW_MILLIS, REDRAW_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void show(int query, ResultMessage message) {
        answers.get(query).add(message);
    }

    @Override
    public synchronized void finish(boolean whole) throws IOException {
        redrawing.cancel(false);
        timer.shutdown();
        List<String> lines = answerLines();
        draw(lines.subList(0, Math.max(0, lines.size() - 1)));
        answers.forEach(ShownAnswer::close);
        terminal.close();
    }

    private synchronized void redraw() {
        if (!timer.isShutdown()) {
            List<String> lines = answerLines();
            String last = status.get();
            if (!last.isEmpty()) {
                lines.add(last);
            }
            draw(lines);
        }
    }

    /** Leaves two lines free, for the status and the cursor: what has scrolled away cannot be redrawn. */
    private List<String> answerLines() {
        int height = Math.max(1, (terminal.getRows() > 0 ? terminal.getRows() : USUAL_ROWS) - 2);
        List<String> lines = new ArrayList<>();
        answers.forEach(answer -> lines.addAll(answer.lines(height / answers.size())));
        return new ArrayList<>(lines.subList(0, Math.min(height, lines.size())));
    }

    private void draw(List<String> lines) {
        if (lines.equals(drawn)) {
            return;
        }
        int width = terminal.getColumns() > 0 ? terminal.getColumns() : USUAL_COLUMNS;
        StringBuilder frame = new StringBuilder("\r");
        if (!drawn.isEmpty()) {
            frame.append(CURSOR_UP.replace("%d", Integer.toString(drawn.size())));
        }
        for (String line : lines) {
            frame.append(new AttributedString(line).columnSubSequence(0, width - 1))
                    .append(ERASE_LINE)
                    .append('\n');
        }
        terminal.writer().append(frame).append(ERASE_BELOW).flush();
        drawn = lines;
    }
}
