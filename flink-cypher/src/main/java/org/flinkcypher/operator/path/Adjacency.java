package org.flinkcypher.operator.path;

import java.util.Arrays;
import org.flinkcypher.state.column.ReadAhead;

/**
 * The edges of each node in one direction, as a CSR with slack: a node's run moves to the end of the array when it is
 * full, and the array is packed again when most of it is unused.
 */
final class Adjacency {
    private static final int START = 0;
    private static final int DEGREE = 1;
    private static final int CAPACITY = 2;
    private static final int FIELDS = 3;

    /** Those three numbers of each node's run, side by side, since they are read together. */
    private int[] runs = {};

    /** A neighbour in the high half and an edge in the low one. */
    private long[] entries = {};

    /** Where in its node's run each edge stands. */
    private int[] offsets = {};

    private int used;
    private int live;

    int start(int node) {
        return runs[node * FIELDS + START];
    }

    int end(int node) {
        return start(node) + degree(node);
    }

    int degree(int node) {
        return runs[node * FIELDS + DEGREE];
    }

    int neighbour(int index) {
        return (int) (entries[index] >>> 32);
    }

    int edge(int index) {
        return (int) entries[index];
    }

    void reserve(int nodes, int edges) {
        if (nodes > nodeBound()) {
            runs = Arrays.copyOf(runs, Math.multiplyExact(FIELDS, Math.max(nodes, nodeBound() + nodeBound() / 2)));
        }
        if (edges > offsets.length) {
            offsets = Arrays.copyOf(offsets, Math.max(edges, offsets.length + offsets.length / 2));
        }
    }

    /** Fills an empty adjacency, without slack, with the edges from 0 up to {@code count}. */
    void load(int[] nodes, int[] neighbours, int count) {
        Arrays.fill(runs, 0);
        for (int edge = 0; edge < count; edge++) {
            runs[nodes[edge] * FIELDS + CAPACITY]++;
        }
        layOut(count);
        for (int edge = 0; edge < count; edge++) {
            add(nodes[edge], neighbours[edge], edge);
        }
    }

    void add(int node, int neighbour, int edge) {
        if (degree(node) == runs[node * FIELDS + CAPACITY]) {
            relocate(node, Math.max(1, 2 * degree(node)));
        }
        offsets[edge] = runs[node * FIELDS + DEGREE]++;
        entries[start(node) + offsets[edge]] = (long) neighbour << 32 | edge;
        live++;
    }

    void remove(int node, int edge) {
        long last = entries[start(node) + --runs[node * FIELDS + DEGREE]];
        entries[start(node) + offsets[edge]] = last;
        offsets[(int) last] = offsets[edge];
        live--;
    }

    /** Names the memory that says where a node's run is. The node may be none. */
    void touchNode(int node, ReadAhead ahead) {
        if (node != PathGraph.NONE) {
            ahead.add(runs, node * FIELDS + DEGREE);
        }
    }

    /** Names the memory that adding an edge to a node will change, or removing the given one. */
    void touchRun(int node, int edge, ReadAhead ahead) {
        if (node != PathGraph.NONE && degree(node) > 0) {
            ahead.add(entries, end(node) - 1);
        }
        if (edge != PathGraph.NONE) {
            ahead.add(offsets, edge);
        }
    }

    private void relocate(int node, int capacity) {
        if (used + capacity > entries.length && used > 3L * live + nodeBound()) {
            pack();
        }
        if (used + capacity > entries.length) {
            entries = Arrays.copyOf(entries, Math.addExact(used + capacity, used / 2));
        }
        System.arraycopy(entries, start(node), entries, used, degree(node));
        runs[node * FIELDS + START] = used;
        runs[node * FIELDS + CAPACITY] = capacity;
        used += capacity;
    }

    private void pack() {
        long[] oldEntries = entries;
        int[] oldRuns = runs.clone();
        for (int node = 0; node < nodeBound(); node++) {
            runs[node * FIELDS + CAPACITY] = degree(node);
        }
        layOut(live);
        for (int node = 0; node < nodeBound(); node++) {
            System.arraycopy(oldEntries, oldRuns[node * FIELDS + START], entries, start(node), degree(node));
        }
    }

    private void layOut(int size) {
        entries = new long[size];
        used = 0;
        for (int node = 0; node < nodeBound(); node++) {
            runs[node * FIELDS + START] = used;
            used += runs[node * FIELDS + CAPACITY];
        }
    }

    private int nodeBound() {
        return runs.length / FIELDS;
    }
}
