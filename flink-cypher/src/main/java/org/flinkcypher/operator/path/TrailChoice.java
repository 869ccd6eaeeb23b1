package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongHashSet;

/** Some of a start's trails: those that take one of certain relationships, or else those that take none. */
record TrailChoice(LongHashSet relationships, boolean takesOne) {
    static final TrailChoice ALL = new TrailChoice(new LongHashSet(), false);

    TrailChoice others() {
        return new TrailChoice(relationships, !takesOne);
    }

    /** @param hasTakenOne whether the trail has one of the relationships */
    boolean includes(boolean hasTakenOne) {
        return hasTakenOne == takesOne;
    }

    boolean includes(IntArrayList edges, int length, PathGraph graph) {
        boolean hasTakenOne = false;
        for (int i = 0; i < length && !hasTakenOne && !relationships.isEmpty(); i++) {
            hasTakenOne = relationships.contains(graph.relationshipId(edges.get(i)));
        }
        return includes(hasTakenOne);
    }
}
