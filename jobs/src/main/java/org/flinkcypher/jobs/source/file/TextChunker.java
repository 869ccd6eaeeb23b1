package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a text file between records. Whether a line break is inside quotes shows only from the file's start, so this
 * takes one pass over the bytes, which also gives each chunk its line number.
 */
final class TextChunker {
    static final int CHUNK_BYTES = 4 << 20;

    /** For {@code delimiter}: quotes mean nothing to the record's end. */
    static final int NO_QUOTING = -1;

    /** For {@code delimiter}: where quotes open is not known, so nothing is cut after the first. */
    static final int UNKNOWN_QUOTING = -2;

    private final int delimiter;
    private final long firstDataLine;
    private final int chunkBytes;
    private final List<Chunk> chunks = new ArrayList<>();
    private long start;
    private long startLine = 1;
    private long line = 1;
    private boolean quoted;
    private long quoteClosedAt = -2;

    private TextChunker(int delimiter, long firstDataLine, int chunkBytes) {
        this.delimiter = delimiter;
        this.firstDataLine = firstDataLine;
        this.chunkBytes = chunkBytes;
    }

    static List<Chunk> cut(DataFile file, int delimiter, long firstDataLine, int chunkBytes) throws IOException {
        if (file.isGzipped() || file.size() < 2L * chunkBytes) {
            return List.of(Chunk.WHOLE);
        }
        TextChunker chunker = new TextChunker(delimiter, firstDataLine, chunkBytes);
        try (InputStream in = file.openStored()) {
            // The byte before each block stays in front of it.
            byte[] block = new byte[1 + (1 << 16)];
            block[0] = '\n';
            long offset = -1;
            for (int count; (count = in.read(block, 1, block.length - 1)) > 0 && chunker.scan(block, count, offset); ) {
                block[0] = block[count];
                offset += count;
            }
        }
        chunker.chunks.add(new Chunk(chunker.start, Long.MAX_VALUE, chunker.startLine));
        return List.copyOf(chunker.chunks);
    }

    private boolean scan(byte[] block, int count, long offset) {
        for (int i = 1; i <= count; i++) {
            byte current = block[i];
            if (current > '"') {
                continue;
            }
            if (current == '\n') {
                line += block[i - 1] == '\r' ? 0 : 1;
                if (offset + i - start >= chunkBytes && !quoted && line > firstDataLine) {
                    chunks.add(new Chunk(start, offset + i + 1, startLine));
                    start = offset + i + 1;
                    startLine = line;
                }
            } else if (current == '\r') {
                line++;
            } else if (current == '"' && delimiter != NO_QUOTING && !quote(block[i - 1], offset + i)) {
                return false;
            }
        }
        return true;
    }

    private boolean quote(byte previous, long at) {
        if (line < firstDataLine) {
            return true;
        }
        if (quoted) {
            quoted = false;
            quoteClosedAt = at;
        } else {
            quoted = previous == delimiter || previous == '\n' || previous == '\r' || quoteClosedAt == at - 1;
        }
        // The file's first field may follow a byte order mark.
        return delimiter != UNKNOWN_QUOTING && (quoted || quoteClosedAt == at || line > 1);
    }
}
