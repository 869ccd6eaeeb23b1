package org.flinkcypher.jobs.serve.link;

import java.io.Serializable;
import java.util.Map;
import org.flinkcypher.graph.live.QueryRequest;
import org.jspecify.annotations.Nullable;

/** What a server tells its job. Commands take effect in order. Those with an id are answered by events with that id. */
public sealed interface Command extends Serializable {
    /** The catalog has changed. */
    record Reload() implements Command {}

    /**
     * Asks for a continuous query's answer, once it is no longer starting.
     *
     * @param where by column, the text that its value must have
     * @param follows whether the query's changes are wanted from then on
     */
    record Read(long id, String query, Map<String, String> where, boolean follows) implements Command {}

    record StopFollowing(String query) implements Command {}

    /** A one-off query or a hold, which must have the {@linkplain #nameOf name of its id}. */
    record Ask(long id, QueryRequest request) implements Command {
        public static String nameOf(long id) {
            return "#" + id;
        }
    }

    /** Ends what a read or an ask has begun. */
    record Cancel(long id) implements Command {}

    /** @param query if given, only this one is described, with its plan */
    record Describe(long id, @Nullable String query) implements Command {}
}
