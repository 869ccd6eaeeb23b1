package org.flinkcypher.jobs.definition;

import java.io.Serializable;

/** A line of a file, counted from 1, or the whole file where {@code line} is 0. */
public record Location(String file, int line) implements Serializable {
    @Override
    public String toString() {
        return line == 0 ? file : file + ", line " + line;
    }
}
