package org.flinkcypher.jobs.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.jobs.output.UsageException;

/**
 * Cuts input into statements, line by line. A query ends at a semicolon outside strings, quoted names and comments; a
 * command, which starts with a colon, also ends with its line. Comments before a statement are dropped.
 */
final class StatementSplitter {
    /** Only keeps input without semicolons from filling the heap. The parser has a tighter limit. */
    static final int LONGEST_STATEMENT = 8 << 20;

    private static final char NO_QUOTE = 0;

    private final StringBuilder statement = new StringBuilder();
    private char quote = NO_QUOTE;
    private boolean inComment;

    /** The statements that this line ends. */
    List<String> add(String line) {
        List<String> ended = new ArrayList<>();
        for (int at = 0; at < line.length(); ) {
            if (line.charAt(at) == ';' && !inComment && quote == NO_QUOTE) {
                take().ifPresent(ended::add);
                at++;
            } else {
                at = consume(line, at);
            }
        }
        if (statement.length() > LONGEST_STATEMENT) {
            throw new UsageException("A statement is too long. Is a quote or a semicolon missing?");
        } else if (!statement.isEmpty() && statement.charAt(0) == ':') {
            take().ifPresent(ended::add);
        } else if (!statement.isEmpty()) {
            statement.append('\n');
        }
        return ended;
    }

    /** Reads one character, escape or comment mark, and returns where the next starts. */
    private int consume(String line, int at) {
        char c = line.charAt(at);
        int next = at + 1;
        boolean counts = false;
        if (inComment) {
            inComment = !line.startsWith("*/", at);
            next = inComment ? next : at + 2;
        } else if (quote != NO_QUOTE) {
            next = c == '\\' && quote != '`' ? Math.min(at + 2, line.length()) : next;
            quote = c == quote ? NO_QUOTE : quote;
        } else if (line.startsWith("//", at)) {
            next = line.length();
        } else if (line.startsWith("/*", at)) {
            inComment = true;
            next = at + 2;
        } else {
            quote = c == '\'' || c == '"' || c == '`' ? c : NO_QUOTE;
            counts = !Character.isWhitespace(c) && c != '\uFEFF';
        }
        if (counts || !statement.isEmpty()) {
            statement.append(line, at, next);
        }
        return next;
    }

    /** Whether a statement or a comment has begun and not ended. */
    boolean isOpen() {
        return inComment || !statement.isEmpty();
    }

    /** Ends the present statement, as the end of the input does. */
    Optional<String> take() {
        String text = statement.toString().stripTrailing();
        statement.setLength(0);
        quote = NO_QUOTE;
        inComment = false;
        return text.isEmpty() ? Optional.empty() : Optional.of(text);
    }
}
