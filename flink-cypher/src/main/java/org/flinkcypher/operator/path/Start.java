package org.flinkcypher.operator.path;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A start row with its weight. It has a footprint exactly while its results stand in the output. */
final class Start {
    private final List<Object> row;
    private long weight;
    private @Nullable SearchFootprint footprint;

    /** Its results that stand in the output, if they are few. The edges that they name have not changed since. */
    private @Nullable HeldResults results;

    Start(List<Object> row) {
        this.row = row;
    }

    List<Object> row() {
        return row;
    }

    long weight() {
        return weight;
    }

    void addWeight(long change) {
        weight += change;
    }

    @Nullable
    SearchFootprint footprint() {
        return footprint;
    }

    void setFootprint(@Nullable SearchFootprint footprint) {
        this.footprint = footprint;
    }

    @Nullable
    HeldResults results() {
        return results;
    }

    void setResults(@Nullable HeldResults results) {
        this.results = results;
    }
}
