package org.flinkcypher.jobs.output.history;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.graph.Snapshots;
import org.jspecify.annotations.Nullable;

/**
 * A line of {@code watch --format jsonl}. Its row stays text, so that it can be retracted exactly as it was written.
 *
 * @param query the query's name as a JSON string, or null if the line has none
 * @param row the rest of the line after its diff, or null for a mark
 */
public record ChangeLine(
        @Nullable String query,
        long time,
        long diff,
        @Nullable String row) {
    private static final Pattern LINE = Pattern.compile(
            "\\{(?:\"query\":(\".*?\"),)?\"time\":(null|-?\\d+),(?:\"diff\":(-?\\d+),(.+)|\"complete\":true})",
            Pattern.DOTALL);

    public static Optional<ChangeLine> parse(@Nullable String text) {
        Matcher line = LINE.matcher(text == null ? "" : text);
        if (!line.matches()) {
            return Optional.empty();
        }
        long time = line.group(2).equals("null") ? Snapshots.INITIAL : Long.parseLong(line.group(2));
        long diff = line.group(3) == null ? 0 : Long.parseLong(line.group(3));
        return Optional.of(new ChangeLine(line.group(1), time, diff, line.group(4)));
    }

    /** The same row as a change of another snapshot. */
    String with(long snapshot, long copies) {
        return "{" + (query == null ? "" : "\"query\":" + query + ",") + "\"time\":"
                + (snapshot == Snapshots.INITIAL ? "null" : Long.toString(snapshot)) + ",\"diff\":" + copies + ","
                + row;
    }
}
