package org.flinkcypher.jobs.terminal;

import org.jline.utils.WCWidth;

/** Text that a terminal shows and does not obey. */
public final class Printable {
    private Printable() {}

    /** On one line, with control characters spelled out as escapes. */
    public static String line(String text) {
        return escape(text, "");
    }

    /** The same, but line breaks and tabs stay. */
    public static String lines(String text) {
        return escape(text.replace("\r\n", "\n"), "\n\t");
    }

    /** How many cells of a terminal a printable line takes. */
    static int width(String line) {
        int width = 0;
        for (int i = 0; i < line.length(); ) {
            int point = line.codePointAt(i);
            width += point < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(point));
            i += Character.charCount(point);
        }
        return width;
    }

    private static String escape(String text, String kept) {
        StringBuilder escaped = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isControl(c) && kept.indexOf(c) < 0) {
                if (escaped == null) {
                    escaped = new StringBuilder().append(text, 0, i);
                }
                escaped.append(
                        switch (c) {
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            case '\t' -> "\\t";
                            default -> String.format("\\u%04x", (int) c);
                        });
            } else if (escaped != null) {
                escaped.append(c);
            }
        }
        return escaped == null ? text : escaped.toString();
    }

    /** Includes Unicode's line separators and the marks that reorder the text after them. */
    private static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }
}
