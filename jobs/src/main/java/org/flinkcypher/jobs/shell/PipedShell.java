package org.flinkcypher.jobs.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import org.flinkcypher.jobs.output.UsageException;

/** Runs the statements of a pipe or a file, each as soon as its line has come, up to the first that fails. */
public final class PipedShell {
    private PipedShell() {}

    public static void run(Session session, InputStream in) throws IOException {
        Reader text = new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder()));
        StatementSplitter splitter = new StatementSplitter();
        for (Optional<String> line = readLine(text); line.isPresent(); line = readLine(text)) {
            for (String statement : splitter.add(line.get())) {
                if (!session.run(statement)) {
                    return;
                }
            }
        }
        Optional<String> unterminated = splitter.take();
        if (unterminated.isPresent()) {
            session.run(unterminated.get());
        }
    }

    /** Unlike {@link BufferedReader#readLine}, it stops at a line that would fill the heap. */
    private static Optional<String> readLine(Reader text) throws IOException {
        StringBuilder line = new StringBuilder();
        try {
            for (int c = text.read(); c != '\n'; c = text.read()) {
                if (c < 0) {
                    return line.isEmpty() ? Optional.empty() : Optional.of(line.toString());
                } else if (line.append((char) c).length() > StatementSplitter.LONGEST_STATEMENT) {
                    throw new UsageException("A line of the input is too long to be a statement.");
                }
            }
        } catch (CharacterCodingException e) {
            throw new UsageException("The input is not UTF-8 text.");
        }
        return Optional.of(line.toString());
    }
}
