package org.flinkcypher.jobs.kafka.log;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** The databases whose records have been seen, by the names that their connectors give them. */
final class Databases {
    private final Map<String, Database> all = new LinkedHashMap<>();
    private long distrustedThrough;

    Databases(SequencerState saved) {
        distrustedThrough = saved.distrustedThrough();
        saved.databases().forEach(state -> all.put(state.name(), new Database(this, all.size(), state)));
    }

    Database named(String name) {
        return all.computeIfAbsent(name, unused -> new Database(this, all.size(), SequencerState.Database.fresh(name)));
    }

    Collection<Database> all() {
        return all.values();
    }

    /** Records up to this time are missing somewhere, so transaction metadata cannot say when those of that age are whole. */
    void distrustCountsThrough(long time) {
        distrustedThrough = Math.max(distrustedThrough, time);
    }

    long distrustedThrough() {
        return distrustedThrough;
    }
}
