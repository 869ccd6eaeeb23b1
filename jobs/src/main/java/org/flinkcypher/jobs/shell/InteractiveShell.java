package org.flinkcypher.jobs.shell;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.flinkcypher.jobs.terminal.Console;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** Reads statements with a line editor. One that fails or is cancelled does not end the session. */
public final class InteractiveShell {
    private static final String PROMPT = "cypher> ";
    private static final String CONTINUATION = "   ...> ";

    private final Session session;
    private final Consumer<Throwable> onFailure;

    public InteractiveShell(Session session, Consumer<Throwable> onFailure) {
        this.session = session;
        this.onFailure = onFailure;
    }

    public void run(Console console, Path history) throws IOException {
        try (Terminal terminal = console.openTerminal(true)) {
            Thread shell = Thread.currentThread();
            terminal.handle(Terminal.Signal.INT, signal -> shell.interrupt());
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(new LineParser())
                    .completer(new SchemaCompleter(Suppliers.memoize(session::vocabulary), session::parameterNames))
                    .variable(LineReader.HISTORY_FILE, history)
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, CONTINUATION)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.CASE_INSENSITIVE, true)
                    .build();
            console.tell("End a query with a semicolon. :help lists the commands, and Ctrl-D leaves.");
            boolean goesOn = true;
            while (goesOn) {
                goesOn = readAndRun(reader);
            }
        }
    }

    private boolean readAndRun(LineReader reader) throws IOException {
        try {
            for (String statement : statementsOf(reader.readLine(PROMPT))) {
                if (!session.run(statement)) {
                    return false;
                }
            }
        } catch (EndOfFileException leaving) {
            return false;
        } catch (UserInterruptException lineDropped) {
            return true;
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            onFailure.accept(e);
        } finally {
            // A Ctrl-C that came too late for its query must not cancel the next.
            Thread.interrupted();
        }
        return true;
    }

    private static List<String> statementsOf(String input) {
        StatementSplitter splitter = new StatementSplitter();
        List<String> statements = new ArrayList<>();
        input.lines().forEach(line -> statements.addAll(splitter.add(line)));
        return statements;
    }
}
