package org.flinkcypher.operator.reach;

import java.util.List;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;

/**
 * Spreads labels from seeds along edges, and keeps the least label of each node in each search.
 *
 * <p>Seeds on port 0, the offers between subtasks and the output are all rows (node, search, rank, depth). An edge
 * passes a label on with one more depth, and adds its third column, if it has one, to the rank. Labels compare by rank
 * and then by depth. The other ports are indexes of edges, as {@link org.flinkcypher.operator.join.EdgeIndexes} reads them.
 *
 * @param severalSearches false where all seeds have the search 0
 * @param greatestDepth no label is deeper
 */
public record ReachSpec(Mode mode, boolean severalSearches, int greatestDepth, List<List<Integer>> edges)
        implements OperatorSpec {
    static final int NODE = 0;
    static final int SEARCH = 1;
    static final int RANK = 2;
    static final int DEPTH = 3;
    static final int WIDTH = 4;

    public enum Mode {
        /** The output's depth is 0. */
        REACHABLE,
        /** It is the length of a shortest path. */
        DISTANCES,
        /**
         * Each node is a seed with its id as its rank, and edges go both ways. Ranks compare by their hashes, so whatever
         * the ids, a node expects to change its label only a logarithmic number of times while components merge.
         */
        COMPONENTS,
        /** A seed's rank is an id that tells its origin. Ranks compare by their hashes. */
        FIRST_ORIGIN,
        /** The same in the opposite order. A node that several origins reach so shows two of them, one in each mode. */
        LAST_ORIGIN,
        /** As {@link #DISTANCES}, but labels compare by depth first. The rank tells the nearest origin. */
        NEAREST_ORIGIN,
        /** The rank is the time of the earliest arrival. An edge is taken only if its third column is later, and that is the new rank. */
        LATER_STEPS,
        /** The same, or equal. */
        NO_EARLIER_STEPS
    }

    @Override
    public boolean takesRounds() {
        return true;
    }

    @Override
    public Operator create(OperatorContext context) {
        return new ReachOperator(this, context);
    }

    /** Otherwise a depth only orders the nodes so that none supports itself, and a shorter way in changes nothing. */
    boolean needsExactDepths() {
        return mode == Mode.DISTANCES || mode == Mode.NEAREST_ORIGIN || greatestDepth < Integer.MAX_VALUE;
    }
}
