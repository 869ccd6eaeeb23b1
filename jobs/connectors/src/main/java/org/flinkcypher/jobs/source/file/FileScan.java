package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.util.List;
import java.util.function.BiPredicate;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Looks through files before a job starts. Bad rows are passed over: the job reports them. */
public final class FileScan {
    private FileScan() {}

    /** Whether {@code test} holds for every row. Stops at the first for which it does not. */
    public static boolean all(TableFile file, List<String> columns, BiPredicate<Row, RowReader> test) {
        return all(file, Chunk.WHOLE, new Row(columns), test);
    }

    public static boolean all(TableFile file, Chunk chunk, Row row, BiPredicate<Row, RowReader> test) {
        try (RowReader reader = file.read(chunk, row)) {
            while (true) {
                try {
                    if (!reader.next()) {
                        return true;
                    }
                } catch (BadDataException reportedByTheJob) {
                    continue;
                }
                if (!test.test(row, reader)) {
                    return false;
                }
            }
        } catch (IOException failed) {
            throw file.file().unreadable(failed);
        }
    }

    /** The chunk that holds a position, or the last one for a position beyond them. */
    public static Chunk chunkAt(TableFile file, long position) {
        return chunks(file).stream()
                .filter(chunk -> chunk.first() <= position)
                .reduce((earlier, later) -> later)
                .orElse(Chunk.WHOLE);
    }

    public static List<Chunk> chunks(TableFile file) {
        try {
            return file.chunks();
        } catch (IOException failed) {
            throw file.file().unreadable(failed);
        }
    }
}
