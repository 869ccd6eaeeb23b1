package org.flinkcypher.jobs.source.file;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;

/** Finds where the lines of a text file end, as byte offsets. */
final class LineEnds {
    private static final int USUAL_TAIL = 1 << 14;

    private final DataFile file;

    /** The bytes of a code unit: more than one in UTF-16 and UTF-32. */
    private final int width;

    private final boolean littleEndian;

    LineEnds(DataFile file, String encoding) throws IOException {
        this.file = file;
        Charset charset = Charset.forName(encoding);
        width = "\n\n".getBytes(charset).length - "\n".getBytes(charset).length;
        try (InputStream in = file.open()) {
            // Only the byte order mark of a little-endian file starts with FF.
            littleEndian = charset.name().contains("LE") || in.read() == 0xFF;
        }
    }

    /** The offset after the file's last line break, or 0 if it has none. */
    long last() throws IOException {
        long near = Math.max(file.size() - USUAL_TAIL, 0) / width * width;
        long end = after(near, Long.MAX_VALUE);
        return end > near ? end : after(0, Long.MAX_VALUE);
    }

    /** The offset after so many line breaks from {@code start}, or after the last one if there are fewer. */
    long after(long start, long lines) throws IOException {
        long end = start;
        try (InputStream in = new BufferedInputStream(file.open(new Chunk(start, file.size(), 1)))) {
            long left = lines;
            int previous = 0;
            for (long offset = start + width; offset <= file.size(); offset += width) {
                int unit = nextUnit(in);
                if (unit == '\n' && previous == '\r') {
                    end = offset;
                } else if (left == 0) {
                    break;
                } else if (unit == '\n' || unit == '\r') {
                    end = offset;
                    left--;
                }
                previous = unit;
            }
        }
        return end;
    }

    private int nextUnit(InputStream in) throws IOException {
        int unit = 0;
        for (int i = 0; i < width; i++) {
            unit |= in.read() << (Byte.SIZE * (littleEndian ? i : width - 1 - i));
        }
        return unit;
    }
}
