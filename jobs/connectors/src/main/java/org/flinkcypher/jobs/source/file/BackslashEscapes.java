package org.flinkcypher.jobs.source.file;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Hides escaped characters from the CSV parser, which knows only doubled quotes. Each becomes a Unicode noncharacter, and
 * is {@link #restored} in its field. A backslash before any other character stays, as in {@code \N} or {@code C:\tmp}.
 */
final class BackslashEscapes extends Reader {
    private static final String ESCAPABLE = "\"\\,;|\t ";
    private static final char FIRST_STAND_IN = '\uFDD0';

    private final BufferedReader text;

    BackslashEscapes(Reader text) {
        this.text = new BufferedReader(text);
    }

    static String restored(String field) {
        char[] letters = field.toCharArray();
        for (int at = 0; at < letters.length; at++) {
            int index = letters[at] - FIRST_STAND_IN;
            if (index >= 0 && index < ESCAPABLE.length()) {
                letters[at] = ESCAPABLE.charAt(index);
            }
        }
        return new String(letters);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        for (int count = 0; count < length; count++) {
            int next = text.read();
            if (next < 0) {
                return count == 0 ? -1 : count;
            }
            buffer[offset + count] = next == '\\' ? afterBackslash() : (char) next;
        }
        return length;
    }

    private char afterBackslash() throws IOException {
        text.mark(1);
        int next = text.read();
        if (next == '\n' || next == '\r') {
            return (char) next;
        }
        if (next >= 0 && ESCAPABLE.indexOf(next) >= 0) {
            return (char) (FIRST_STAND_IN + ESCAPABLE.indexOf(next));
        }
        text.reset();
        return '\\';
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
