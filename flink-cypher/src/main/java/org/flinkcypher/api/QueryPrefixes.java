package org.flinkcypher.api;

import org.flinkcypher.syntax.QueryParser;

/** {@code EXPLAIN}, {@code PROFILE} and {@code CYPHER} before a query. */
public final class QueryPrefixes {
    private QueryPrefixes() {}

    /** Whether the query has the prefix {@code EXPLAIN}, and so gives no rows. */
    public static boolean asksForPlan(String query) {
        return QueryParser.asksForPlan(query);
    }

    /** The query with spaces in their place, so that the rest keeps its positions. */
    public static String without(String query) {
        return QueryParser.withoutPrefixes(query);
    }
}
