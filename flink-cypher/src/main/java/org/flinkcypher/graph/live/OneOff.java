package org.flinkcypher.graph.live;

import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Snapshots;
import org.jspecify.annotations.Nullable;

/**
 * The terms on which a query is answered once.
 *
 * @param now what the clock reads, where the graph has no live source to go by
 * @param snapshot one that a {@linkplain QueryRequest#hold hold} keeps, or {@link #NEWEST}
 * @param mostBytes the state that it may build in all workers together
 * @param mostRows the different rows that its answer may have
 * @param why if given, the answer is not the query's, but the matches behind some of its rows
 */
public record OneOff(
        long now,
        long snapshot,
        long mostBytes,
        long mostRows,
        @Nullable Why why) {
    public static final long NEWEST = Snapshots.NEVER;

    /**
     * Grouping hides which matches made a row, so they are traced back one grouping at a time. Each row of the answer starts
     * with the keys to ask for next, or with null where no grouping is left. Its other columns hold nodes and relationships.
     *
     * @param groupings how many of the query's last groupings to leave out
     * @param wanted with none left out, rows of the query; otherwise keys of the earliest one that is
     */
    public record Why(int groupings, List<List<Object>> wanted) {}

    /** On the newest snapshot, without limits. */
    public static OneOff at(long now) {
        return new OneOff(now, NEWEST, Long.MAX_VALUE, Long.MAX_VALUE, null);
    }

    /** @param limit such as "10 rows" */
    public static QueryError answerExceeds(String limit) {
        return new QueryError(
                ErrorCode.LIMIT_EXCEEDED, "The answer has more than " + limit + ". Add a LIMIT, or aggregate", null);
    }

    List<Object> toValue() {
        return List.of(
                now,
                snapshot,
                mostBytes,
                mostRows,
                why == null ? List.of() : List.of((long) why.groupings(), why.wanted()));
    }

    @SuppressWarnings("unchecked")
    static OneOff of(List<Object> parts) {
        List<Object> why = (List<Object>) parts.get(4);
        return new OneOff(
                (Long) parts.get(0),
                (Long) parts.get(1),
                (Long) parts.get(2),
                (Long) parts.get(3),
                why.isEmpty() ? null : new Why(((Long) why.get(0)).intValue(), (List<List<Object>>) why.get(1)));
    }
}
