package org.flinkcypher.benchmark.probe;

import com.carrotsearch.hppc.LongArrayList;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The edges or the changes of the follows graph, in memory. */
final class FollowsRows {
    private final LongArrayList cells = new LongArrayList();

    FollowsRows(Path csv) throws IOException {
        try (BufferedReader in = Files.newBufferedReader(csv)) {
            in.readLine();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String[] fields = line.split(",");
                cells.add(Long.parseLong(fields[fields.length - 2]), Long.parseLong(fields[fields.length - 1]));
                cells.add(line.contains("delete") ? -1 : 1);
            }
        }
    }

    int size() {
        return cells.size() / 3;
    }

    long source(int row) {
        return cells.get(3 * row);
    }

    long target(int row) {
        return cells.get(3 * row + 1);
    }

    long weight(int row) {
        return cells.get(3 * row + 2);
    }
}
