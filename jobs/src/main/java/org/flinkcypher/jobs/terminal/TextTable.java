package org.flinkcypher.jobs.terminal;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.value.ValueText;

/** Lays rows out in aligned columns, numbers to the right. Columns only ever widen. */
final class TextTable {
    /** A longer cell pushes its own row out of line, and not all the others. */
    private static final int WIDEST_COLUMN = 80;

    private static final String GAP = "  ";

    private final List<String> names;
    private final int[] widths;
    private final boolean[] hasNumbers;
    private final boolean[] hasOthers;

    TextTable(List<String> names) {
        this.names = names.stream().map(Printable::line).toList();
        this.widths = this.names.stream().mapToInt(Printable::width).toArray();
        this.hasNumbers = new boolean[widths.length];
        this.hasOthers = new boolean[widths.length];
    }

    static String time(long snapshot) {
        return snapshot == Snapshots.INITIAL
                ? "initial"
                : Instant.ofEpochMilli(snapshot).toString();
    }

    static String diff(long weight) {
        return weight > 0 ? "+" + weight : Long.toString(weight);
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Makes room for a row and returns its cells. */
    List<String> fit(List<?> values) {
        List<String> cells = new ArrayList<>(values.size());
        for (int column = 0; column < widths.length; column++) {
            Object value = values.get(column);
            String cell = value instanceof Long ? value.toString() : Printable.line(ValueText.of(value));
            widen(column, Printable.width(cell));
            hasNumbers[column] |= value instanceof Number;
            hasOthers[column] |= value != null && !(value instanceof Number);
            cells.add(cell);
        }
        return cells;
    }

    void widen(int column, int width) {
        widths[column] = Math.max(widths[column], Math.min(width, WIDEST_COLUMN));
    }

    /** The names and the rule below them. */
    List<String> header() {
        return List.of(
                line(names), line(Arrays.stream(widths).mapToObj("-"::repeat).toList()));
    }

    String line(List<String> cells) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - Printable.width(cell)));
            if (hasNumbers[column] && !hasOthers[column]) {
                line.append(padding).append(cell);
            } else {
                line.append(cell).append(padding);
            }
            line.append(GAP);
        }
        return line.toString().stripTrailing();
    }
}
