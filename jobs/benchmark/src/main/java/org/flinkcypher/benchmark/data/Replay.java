package org.flinkcypher.benchmark.data;

import java.nio.file.Path;

/**
 * Two definitions of one changing graph.
 *
 * @param stream has all the changes
 * @param loadOnly has only the first change of each table, so that it gets the same plan
 */
public record Replay(Path stream, Path loadOnly, long changes) {
    static final String STREAM = "stream.yaml";
    static final String LOAD_ONLY = "load-only.yaml";

    static Replay in(Path folder, long changes) {
        return new Replay(folder.resolve(STREAM), folder.resolve(LOAD_ONLY), changes);
    }
}
