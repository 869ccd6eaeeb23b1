package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.BitSet;
import com.carrotsearch.hppc.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records the nodes whose edges a search reads. While those edges stand, so does its result. */
final class Reads {
    private final PathGraph graph;
    private final boolean recording;
    private final List<IntArrayList> nodes = List.of(new IntArrayList(), new IntArrayList());
    private final BitSet seen = new BitSet();
    private SearchFootprint.@Nullable Distances fromStart;
    private SearchFootprint.@Nullable Distances toTarget;
    private boolean sealed;

    Reads(PathGraph graph, boolean recording) {
        this.graph = graph;
        this.recording = recording;
    }

    void clear() {
        for (int side = 0; side < 2; side++) {
            IntArrayList read = nodes.get(side);
            for (int i = 0; i < read.size(); i++) {
                seen.clear(2L * read.get(i) + side);
            }
            read.elementsCount = 0;
        }
        fromStart = null;
        toTarget = null;
        sealed = !recording;
    }

    void edgesOf(int node, boolean outgoing) {
        int side = outgoing ? 0 : 1;
        if (!sealed && !seen.get(2L * node + side)) {
            seen.set(2L * node + side);
            nodes.get(side).add(node);
        }
    }

    /** Says that of all that was read, or will be, only edges that lead away from a ball's centre or onto it matter. */
    void distancesDecide(Ball forward, @Nullable Ball backward) {
        if (!sealed) {
            fromStart = SearchFootprint.Distances.of(forward, graph);
            toTarget = backward == null ? null : SearchFootprint.Distances.of(backward, graph);
            sealed = true;
        }
    }

    SearchFootprint footprint(Start start) {
        return new SearchFootprint(start, ids(nodes.get(0)), ids(nodes.get(1)), fromStart, toTarget);
    }

    private long[] ids(IntArrayList read) {
        long[] ids = read.isEmpty() ? SearchFootprint.NO_NODES : new long[read.size()];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = graph.nodeId(read.get(i));
        }
        return ids;
    }
}
