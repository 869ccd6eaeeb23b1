package org.flinkcypher.jobs.snapshot;

import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * One Arrow file of a snapshot.
 *
 * @param keys the number of nodes that it has rows for
 */
record StoredFile(String name, String table, Role role, long rows, long keys, long bytes, long crc32c)
        implements Serializable {
    private static final Pattern NAME = Pattern.compile("\\d+-\\w*-(nodes|out|in)-\\d+-\\d+\\.arrow");
    private static final int MAX_NAME_LENGTH = 40;

    StoredFile {
        Objects.requireNonNull(table);
        Objects.requireNonNull(role);
        if (!isName(name)) {
            throw new IllegalArgumentException("Not the name of a snapshot's file");
        }
    }

    static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    static String name(int tableNumber, String table, Role role, int subtask, int sequence) {
        String hint = table.replaceAll("\\W", "_");
        return String.format(
                Locale.ROOT,
                "%d-%s-%s-%d-%d.arrow",
                tableNumber,
                hint.substring(0, Math.min(hint.length(), MAX_NAME_LENGTH)),
                role.name().toLowerCase(Locale.ROOT),
                subtask,
                sequence);
    }

    static long checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return checksum.getValue();
    }
}
