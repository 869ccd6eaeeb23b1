package org.flinkcypher.jobs.output.folder;

import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a result file. Names sort in the order in which they were committed.
 *
 * @param sequence ascends with each commit; while a file is hidden, one more than the id of the last checkpoint before
 *     its rows
 * @param run eight hexadecimal digits that tell runs apart
 * @param suffix empty unless the file is hidden, as it is until it is committed
 */
record PartName(long sequence, int subtask, String run, String extension, String suffix) {
    private static final Pattern NAME =
            Pattern.compile("\\.?part-(\\d{10})-(\\d{5})-([0-9a-f]{8})\\.([a-z]+)(\\.inprogress\\..*|)");

    static Optional<PartName> parse(String fileName) {
        Matcher name = NAME.matcher(fileName);
        return name.matches()
                ? Optional.of(new PartName(
                                Long.parseLong(name.group(1)),
                                Integer.parseInt(name.group(2)),
                                name.group(3),
                                name.group(4),
                                name.group(5)))
                        .filter(part -> part.isHidden() == fileName.startsWith("."))
                : Optional.empty();
    }

    static PartName hidden(long sequence, int subtask, String run, String extension) {
        return new PartName(sequence, subtask, run, extension, ".inprogress." + UUID.randomUUID());
    }

    static String newRun() {
        return UUID.randomUUID().toString().substring(0, 8);
    }

    boolean isHidden() {
        return !suffix.isEmpty();
    }

    PartName committedAs(long commit) {
        return new PartName(commit, subtask, run, extension, "");
    }

    String fileName() {
        return String.format(
                Locale.ROOT,
                "%spart-%010d-%05d-%s.%s%s",
                isHidden() ? "." : "",
                sequence,
                subtask,
                run,
                extension,
                suffix);
    }
}
