package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;

/** One way of searching. What it finds depends only on the edges that it tells {@link Reads} of, not on their order. */
interface Search {
    /** Finds all but the path of no edges. The target is {@link PathGraph#NONE} where any end will do. */
    void run(int start, int target, Found found);

    /** Limits what the next runs report, in a search that lists all trails. */
    default void choose(TrailChoice wanted) {}

    /** Receives results. */
    interface Found {
        /** A path, whose edges are valid only during the call. */
        void path(IntArrayList edges);

        /** An end that so many paths of a length lead to, where the paths themselves are not needed. */
        void end(int node, int length, long paths);
    }
}
