package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntStack;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Netting;
import org.flinkcypher.state.column.ReadAhead;
import org.jspecify.annotations.Nullable;

/**
 * The edges that a path search runs over, with nodes and edges numbered densely. An edge row holds the ids of the node
 * it leaves, of the node it leads to and of its relationship, then the relationship and that second node as values, or
 * nulls. Threads may share a graph that no longer changes.
 */
public final class PathGraph {
    static final int NONE = -1;
    static final int FROM = 0;
    static final int TO = 1;

    static final int ID = 2;
    private static final int RELATIONSHIP = 3;
    private static final int NODE = 4;
    private static final int WIDTH = 5;
    private static final int GROUP = 32;

    private final Adjacency out = new Adjacency();
    private final Adjacency in = new Adjacency();

    private final Numbers nodesById = new Numbers();
    private final ReadAhead ahead = new ReadAhead();
    private final IntStack freeNodes = new IntStack();
    private long[] nodeIds = {};
    private int nodeCount;

    private final IntStack freeEdges = new IntStack();
    private int[] sources = {};
    private int[] targets = {};
    private long[] relationshipIds = {};
    private @Nullable Object[] relationships = {};
    private @Nullable Object[] targetValues = {};
    private int edgeCount;

    /** Edges by relationship id: those that lead to a higher node, and the others. Made at the first deletion. */
    private Numbers @Nullable [] edgesById;

    private static final class Numbers extends LongIntHashMap {
        void touch(long id, ReadAhead ahead) {
            // The table keeps 0 apart.
            int slot = id == 0 ? 0 : hashKey(id) & mask;
            ahead.add(keys, slot);
            ahead.add(values, slot);
        }
    }

    PathGraph() {}

    /** A graph of the given edge rows, among which some may cancel. */
    public static PathGraph of(List<Batch> edges) {
        PathGraph graph = new PathGraph();
        graph.apply(net(edges));
        return graph;
    }

    /** The same changes, of which none cancels another. */
    static List<Batch> net(List<Batch> changes) {
        if (changes.stream()
                .allMatch(
                        batch -> Arrays.stream(batch.weights(), 0, batch.size()).allMatch(w -> w > 0))) {
            return changes;
        }
        Netting netting = new Netting(WIDTH);
        changes.forEach(netting::add);
        List<Batch> netted = new ArrayList<>();
        netting.drain(netted::add);
        return netted;
    }

    Adjacency out() {
        return out;
    }

    Adjacency in() {
        return in;
    }

    /** Above every node's number. */
    int nodeBound() {
        return nodeCount;
    }

    /** A node's number, or {@link #NONE} if it has no edge. */
    int node(long id) {
        return nodesById.getOrDefault(id, NONE);
    }

    long nodeId(int node) {
        return nodeIds[node];
    }

    int source(int edge) {
        return sources[edge];
    }

    int target(int edge) {
        return targets[edge];
    }

    long relationshipId(int edge) {
        return relationshipIds[edge];
    }

    @Nullable
    Object relationship(int edge) {
        return edge < relationships.length ? relationships[edge] : null;
    }

    @Nullable
    Object targetValue(int edge) {
        return edge < targetValues.length ? targetValues[edge] : null;
    }

    /** Applies netted changes. */
    void apply(List<Batch> changes) {
        boolean loading = edgeCount == 0;
        int rows = 0;
        for (Batch batch : changes) {
            Batch leaving = batch.whereSign(-1);
            rows += batch.size() - leaving.size();
            for (int row = 0; row < leaving.size(); row++) {
                readAhead(leaving, row);
                remove(leaving, row);
            }
        }
        reserveEdges(edgeCount + Math.max(0, rows - freeEdges.size()));
        for (Batch batch : changes) {
            Batch coming = batch.whereSign(1);
            for (int row = 0; row < coming.size(); row++) {
                if (!loading) {
                    readAhead(coming, row);
                }
                add(coming, row, !loading);
            }
        }
        if (loading) {
            out.reserve(nodeCount, edgeCount);
            in.reserve(nodeCount, edgeCount);
            out.load(sources, targets, edgeCount);
            in.load(targets, sources, edgeCount);
        }
    }

    /** Call it for each row in turn. It reads what a group of changes will, a step at a time, so that their cache misses overlap. */
    private void readAhead(Batch batch, int first) {
        if (first % GROUP != 0) {
            return;
        }
        int count = Math.min(GROUP, batch.size() - first);
        for (int i = 0; i < count; i++) {
            nodesById.touch(batch.column(FROM).bits(first + i), ahead);
            nodesById.touch(batch.column(TO).bits(first + i), ahead);
        }
        ahead.read();
        int[] from = new int[count];
        int[] to = new int[count];
        for (int i = 0; i < count; i++) {
            from[i] = node(batch.column(FROM).bits(first + i));
            to[i] = node(batch.column(TO).bits(first + i));
            out.touchNode(from[i], ahead);
            in.touchNode(to[i], ahead);
            if (edgesById != null) {
                edgesById(from[i], to[i]).touch(batch.column(ID).bits(first + i), ahead);
            }
        }
        ahead.read();
        for (int i = 0; i < count; i++) {
            int edge = edgesById == null
                    ? NONE
                    : edgesById(from[i], to[i]).getOrDefault(batch.column(ID).bits(first + i), NONE);
            out.touchRun(from[i], edge, ahead);
            in.touchRun(to[i], edge, ahead);
        }
        ahead.read();
    }

    private void add(Batch batch, int row, boolean link) {
        int edge = freeEdges.isEmpty() ? edgeCount++ : freeEdges.pop();
        sources[edge] = intern(batch.column(FROM).bits(row));
        targets[edge] = intern(batch.column(TO).bits(row));
        relationshipIds[edge] = batch.column(ID).bits(row);
        relationships = withValue(relationships, edge, batch.column(RELATIONSHIP), row);
        targetValues = withValue(targetValues, edge, batch.column(NODE), row);
        if (link) {
            out.reserve(nodeCount, edgeCount);
            in.reserve(nodeCount, edgeCount);
            out.add(sources[edge], targets[edge], edge);
            in.add(targets[edge], sources[edge], edge);
        }
        if (edgesById != null) {
            edgesById(sources[edge], targets[edge]).put(relationshipIds[edge], edge);
        }
    }

    private void remove(Batch batch, int row) {
        int source = node(batch.column(FROM).bits(row));
        int target = node(batch.column(TO).bits(row));
        LongIntHashMap byId = edgesById(source, target);
        int slot = byId.indexOf(batch.column(ID).bits(row));
        if (!byId.indexExists(slot)) {
            throw new IllegalStateException("Retracted an edge that never came: " + batch.row(row));
        }
        int edge = byId.indexRemove(slot);
        out.remove(source, edge);
        in.remove(target, edge);
        if (edge < relationships.length) {
            relationships[edge] = null;
        }
        if (edge < targetValues.length) {
            targetValues[edge] = null;
        }
        freeEdges.push(edge);
        releaseIfAlone(source);
        if (target != source) {
            releaseIfAlone(target);
        }
    }

    private Numbers edgesById(int source, int target) {
        if (edgesById == null) {
            edgesById = new Numbers[] {new Numbers(), new Numbers()};
            for (int edge = 0; edge < edgeCount; edge++) {
                edgesById[sources[edge] < targets[edge] ? 0 : 1].put(relationshipIds[edge], edge);
            }
        }
        return edgesById[source < target ? 0 : 1];
    }

    private int intern(long id) {
        int slot = nodesById.indexOf(id);
        if (nodesById.indexExists(slot)) {
            return nodesById.indexGet(slot);
        }
        int node = freeNodes.isEmpty() ? nodeCount++ : freeNodes.pop();
        if (node == nodeIds.length) {
            nodeIds = Arrays.copyOf(nodeIds, node + node / 2 + 8);
        }
        nodeIds[node] = id;
        nodesById.indexInsert(slot, id, node);
        return node;
    }

    private void releaseIfAlone(int node) {
        if (out.degree(node) == 0 && in.degree(node) == 0) {
            nodesById.remove(nodeIds[node]);
            freeNodes.push(node);
        }
    }

    private void reserveEdges(int count) {
        if (count > sources.length) {
            int length = Math.max(count, sources.length + sources.length / 2);
            sources = Arrays.copyOf(sources, length);
            targets = Arrays.copyOf(targets, length);
            relationshipIds = Arrays.copyOf(relationshipIds, length);
        }
    }

    private @Nullable Object[] withValue(@Nullable Object[] values, int edge, Column column, int row) {
        if (column.isNull(row)) {
            return values;
        }
        @Nullable Object[] longEnough = edge < values.length ? values : Arrays.copyOf(values, sources.length);
        longEnough[edge] = column.get(row);
        return longEnough;
    }
}
