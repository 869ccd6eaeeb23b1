package org.flinkcypher.benchmark.data;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes the changes of the payments graph into its followed folders at 20,000 a second, stamped with the wall time: for each
 * snapshot, one file in each folder.
 */
public final class PacedChanges {
    public static final Duration EVERY = Duration.ofMillis(100);

    private static final int HOURS_IN_A_SNAPSHOT = 2;
    private static final FileTime NEVER_READ = FileTime.fromMillis(0);

    private final Payments payments;

    /** For each table and snapshot, the lines without their times. */
    private final Map<PaymentsTable, List<List<String>>> lines = new EnumMap<>(PaymentsTable.class);

    private final Map<Long, Long> readAt = new ConcurrentHashMap<>();
    private final int snapshots;

    public PacedChanges(Payments payments) throws IOException {
        this.payments = payments;
        snapshots = payments.hours() / HOURS_IN_A_SNAPSHOT;
        for (PaymentsTable table : PaymentsGenerator.CHANGING) {
            List<List<String>> files = new ArrayList<>();
            while (files.size() <= snapshots) {
                files.add(new ArrayList<>());
            }
            List<String> all = Files.readAllLines(payments.folder().resolve("changes/" + table.stem() + ".csv"));
            for (String line : all.subList(1, all.size())) {
                int comma = line.indexOf(',');
                long elapsed = Long.parseLong(line.substring(0, comma)) - Payments.START - 1;
                files.get((int) (elapsed / Payments.HOUR / HOURS_IN_A_SNAPSHOT)).add(line.substring(comma));
            }
            lines.put(table, files);
        }
    }

    public Duration length() {
        return EVERY.multipliedBy(snapshots);
    }

    /** Returns when the server has read all, or when the thread is interrupted. The folders are then as before. */
    public void flow() throws IOException {
        long every = EVERY.toMillis();
        long first = (System.currentTimeMillis() / every + 1) * every;
        long end = first + snapshots * every;
        long unread = first;
        long next = first;
        try {
            while (unread < end && !Thread.currentThread().isInterrupted()) {
                Uninterruptibles.sleepUninterruptibly(
                        Duration.ofMillis(Math.max(0, next - System.currentTimeMillis())));
                if (next < end) {
                    write((int) ((next - first) / every), next);
                }
                next += every;
                while (unread < Math.min(end, next) && wasReadAWhileAgo(unread)) {
                    remove(unread);
                    unread += every;
                }
            }
        } finally {
            for (; unread < next; unread += every) {
                remove(unread);
            }
        }
    }

    /**
     * A moment at or before the close of a snapshot: when the server began to read the last of the next snapshot's files. The
     * file system notes that, so the wait for the next listing of a folder is left out.
     */
    public OptionalLong closedAfter(long snapshot) {
        Long read = readAt.get(snapshot + EVERY.toMillis());
        return read == null ? OptionalLong.empty() : OptionalLong.of(read);
    }

    private void write(int snapshot, long time) throws IOException {
        for (Map.Entry<PaymentsTable, List<List<String>>> table : lines.entrySet()) {
            List<String> text = Lists.newArrayList("time,op," + table.getKey().header());
            table.getValue().get(snapshot).forEach(line -> text.add(time + line));
            Path file = file(table.getKey(), time);
            Path hidden = Files.write(file.resolveSibling(".next"), text);
            Files.setAttribute(hidden, "lastAccessTime", NEVER_READ);
            Files.move(hidden, file);
        }
    }

    /** The server opens a file several times. */
    private boolean wasReadAWhileAgo(long time) throws IOException {
        long last = 0;
        for (PaymentsTable table : lines.keySet()) {
            FileTime read = (FileTime) Files.getAttribute(file(table, time), "lastAccessTime");
            if (read.equals(NEVER_READ)) {
                return false;
            }
            last = Math.max(last, read.toMillis());
        }
        readAt.put(time, last);
        return System.currentTimeMillis() - last > 2000;
    }

    private void remove(long time) throws IOException {
        for (PaymentsTable table : lines.keySet()) {
            Files.deleteIfExists(file(table, time));
        }
    }

    private Path file(PaymentsTable table, long time) {
        return payments.folder().resolve("incoming/" + table.stem() + "/" + time + ".csv");
    }
}
