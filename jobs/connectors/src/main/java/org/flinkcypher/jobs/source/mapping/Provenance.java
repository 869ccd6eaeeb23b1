package org.flinkcypher.jobs.source.mapping;

import java.util.List;
import java.util.function.Supplier;
import org.flinkcypher.graph.change.ChangeBuilder;

/** What a source knows of a record beyond what the record says, such as its place in a database's log. */
public interface Provenance {
    Provenance NONE = (builder, time) -> time;

    /**
     * Tells the builder, whose row is about to end.
     *
     * @param time the record's own
     * @return the time at which it takes effect
     */
    long tell(ChangeBuilder builder, long time);

    /**
     * Also gives the texts for a dead letter, wherever the row's window may end before a snapshot can show it. Only the store
     * knows whether it does.
     */
    default Provenance describing(long nextOpenAtMost, Supplier<List<String>> texts) {
        return (builder, time) -> {
            if (builder.expiry(time) <= nextOpenAtMost) {
                builder.describe(texts.get());
            }
            return tell(builder, time);
        };
    }
}
