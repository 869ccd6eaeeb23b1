package org.flinkcypher.jobs.output;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a result file. Names sort in the order in which one subtask wrote them.
 *
 * @param sequence one more than the id of the last checkpoint before the file's rows
 * @param run eight hexadecimal digits that tell runs apart
 */
record PartName(long sequence, int subtask, String run, String extension) {
    /** Flink hides a file that is not committed behind a dot and a suffix. */
    private static final Pattern NAME =
            Pattern.compile("\\.?part-(\\d{10})-(\\d{5})-([0-9a-f]{8})\\.([a-z]+)(\\.inprogress\\..*)?");

    static Optional<PartName> parse(String fileName) {
        Matcher name = NAME.matcher(fileName);
        return name.matches()
                ? Optional.of(new PartName(
                        Long.parseLong(name.group(1)), Integer.parseInt(name.group(2)), name.group(3), name.group(4)))
                : Optional.empty();
    }

    String fileName() {
        return String.format(Locale.ROOT, "part-%010d-%05d-%s.%s", sequence, subtask, run, extension);
    }
}
