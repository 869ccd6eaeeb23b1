package org.flinkcypher.benchmark.data;

import java.nio.file.Path;

/**
 * Two definitions of one changing graph.
 *
 * @param stream has all the changes
 * @param baseline has only the first change of each table, so that it gets the same plan
 */
public record Replay(Path stream, Path baseline, long changes) {
    static final String STREAM = "stream.yaml";
    static final String BASELINE = "baseline.yaml";

    static Replay in(Path folder, long changes) {
        return new Replay(folder.resolve(STREAM), folder.resolve(BASELINE), changes);
    }
}
