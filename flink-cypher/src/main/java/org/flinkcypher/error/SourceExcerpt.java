package org.flinkcypher.error;

/** One line of a query with a caret under it. */
final class SourceExcerpt {
    private static final int SHOWN_EACH_SIDE = 60;
    private static final String INDENT = "  ";
    private static final String CUT = "...";

    private SourceExcerpt() {}

    static String of(String text, Position position) {
        String withoutMark = text.startsWith("\uFEFF") ? text.substring(1) : text;
        int[] line = withoutMark
                .lines()
                .skip(position.line() - 1L)
                .findFirst()
                .orElse("")
                .codePoints()
                .map(c -> Character.isISOControl(c) ? ' ' : c)
                .toArray();
        int caret = Math.min(position.column() - 1, line.length);
        int from = Math.max(0, caret - SHOWN_EACH_SIDE);
        int to = Math.min(line.length, from + 2 * SHOWN_EACH_SIDE);
        String lead = INDENT + (from > 0 ? CUT : "");
        String shown = new String(line, from, to - from) + (to < line.length ? CUT : "");
        return lead + shown + "\n" + " ".repeat(lead.length() + caret - from) + "^";
    }
}
