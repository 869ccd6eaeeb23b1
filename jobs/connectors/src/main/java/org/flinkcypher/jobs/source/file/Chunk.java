package org.flinkcypher.jobs.source.file;

import java.io.Serializable;

/**
 * A part of a file that can be read alone. Only the file's format gives the numbers a meaning.
 *
 * @param first the position of its first record
 */
public record Chunk(long start, long end, long first) implements Serializable {
    public static final Chunk WHOLE = new Chunk(0, Long.MAX_VALUE, 1);

    /** This chunk and all that follow it. */
    public Chunk toEnd() {
        return new Chunk(start, Long.MAX_VALUE, first);
    }
}
