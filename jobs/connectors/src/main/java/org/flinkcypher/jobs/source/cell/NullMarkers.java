package org.flinkcypher.jobs.source.cell;

/** What databases write for a missing value. Only in a column of text may it be a value. */
public final class NullMarkers {
    private NullMarkers() {}

    public static boolean isOne(Object cell) {
        return cell instanceof String text
                && switch (text.strip()) {
                    case "NULL", "null", "\\N" -> true;
                    default -> false;
                };
    }
}
