package org.flinkcypher.jobs.source.cell;

import java.text.Normalizer;
import java.util.Locale;

/** How a name in a definition or a query finds a file's column. */
public final class Names {
    private Names() {}

    /** The same for {@code firstName}, {@code First Name} and {@code FIRST_NAME}. */
    public static String loose(String name) {
        StringBuilder loose = new StringBuilder();
        for (char letter : Normalizer.normalize(name, Normalizer.Form.NFKC).toCharArray()) {
            if (!Character.isWhitespace(letter) && letter != '_' && letter != '-') {
                loose.append(letter);
            }
        }
        return loose.toString().toLowerCase(Locale.ROOT);
    }

    /** Whether the name may be a column's position, counted from 1. */
    public static boolean isPosition(String name) {
        return name.matches("[1-9][0-9]{0,3}");
    }
}
