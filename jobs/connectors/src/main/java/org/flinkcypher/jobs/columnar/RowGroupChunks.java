package org.flinkcypher.jobs.columnar;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.jobs.source.file.Chunk;

/** Groups a file's row groups or record batches into chunks, each a range of their numbers. */
final class RowGroupChunks {
    private static final long MIN_ROWS = 50_000;

    /** Each chunk reads the file's footer or dictionaries anew. */
    private static final int MAX_CHUNKS = 64;

    private RowGroupChunks() {}

    static List<Chunk> of(long[] rowsOfParts) {
        long total = 0;
        for (long rows : rowsOfParts) {
            total += rows;
        }
        long target = Math.max(MIN_ROWS, total / MAX_CHUNKS);
        List<Chunk> chunks = new ArrayList<>();
        int start = 0;
        long before = 0;
        long rows = 0;
        for (int part = 0; part < rowsOfParts.length; part++) {
            rows += rowsOfParts[part];
            if (rows >= target || part == rowsOfParts.length - 1) {
                chunks.add(new Chunk(start, part + 1L, before + 1));
                start = part + 1;
                before += rows;
                rows = 0;
            }
        }
        return chunks.isEmpty() ? List.of(Chunk.WHOLE) : chunks;
    }
}
