package org.flinkcypher.operator.path;

import java.util.Arrays;

/**
 * The edges of each node in one direction, as a CSR with slack: a node's run moves to the end of the array when it is
 * full, and the array is packed again when most of it is unused.
 */
final class Adjacency {
    private int[] starts = {};
    private int[] degrees = {};
    private int[] capacities = {};

    /** A neighbour in the high half and an edge in the low one. */
    private long[] entries = {};

    /** Where in its node's run each edge stands. */
    private int[] offsets = {};

    private int used;
    private int live;

    int start(int node) {
        return starts[node];
    }

    int end(int node) {
        return starts[node] + degrees[node];
    }

    int degree(int node) {
        return degrees[node];
    }

    int neighbour(int index) {
        return (int) (entries[index] >>> 32);
    }

    int edge(int index) {
        return (int) entries[index];
    }

    void reserve(int nodes, int edges) {
        if (nodes > starts.length) {
            int length = Math.max(nodes, starts.length + starts.length / 2);
            starts = Arrays.copyOf(starts, length);
            degrees = Arrays.copyOf(degrees, length);
            capacities = Arrays.copyOf(capacities, length);
        }
        if (edges > offsets.length) {
            offsets = Arrays.copyOf(offsets, Math.max(edges, offsets.length + offsets.length / 2));
        }
    }

    /** Fills an empty adjacency, without slack, with the edges from 0 up to {@code count}. */
    void load(int[] nodes, int[] neighbours, int count) {
        Arrays.fill(capacities, 0);
        for (int edge = 0; edge < count; edge++) {
            capacities[nodes[edge]]++;
        }
        layOut(count);
        for (int edge = 0; edge < count; edge++) {
            add(nodes[edge], neighbours[edge], edge);
        }
    }

    void add(int node, int neighbour, int edge) {
        if (degrees[node] == capacities[node]) {
            relocate(node, Math.max(1, 2 * degrees[node]));
        }
        offsets[edge] = degrees[node]++;
        entries[starts[node] + offsets[edge]] = (long) neighbour << 32 | edge;
        live++;
    }

    void remove(int node, int edge) {
        long last = entries[starts[node] + --degrees[node]];
        entries[starts[node] + offsets[edge]] = last;
        offsets[(int) last] = offsets[edge];
        live--;
    }

    private void relocate(int node, int capacity) {
        if (used + capacity > entries.length && used > 3L * live + starts.length) {
            pack();
        }
        if (used + capacity > entries.length) {
            entries = Arrays.copyOf(entries, Math.addExact(used + capacity, used / 2));
        }
        System.arraycopy(entries, starts[node], entries, used, degrees[node]);
        starts[node] = used;
        capacities[node] = capacity;
        used += capacity;
    }

    private void pack() {
        long[] oldEntries = entries;
        int[] oldStarts = starts.clone();
        capacities = degrees.clone();
        layOut(live);
        for (int node = 0; node < starts.length; node++) {
            System.arraycopy(oldEntries, oldStarts[node], entries, starts[node], degrees[node]);
        }
    }

    private void layOut(int size) {
        entries = new long[size];
        used = 0;
        for (int node = 0; node < starts.length; node++) {
            starts[node] = used;
            used += capacities[node];
        }
    }
}
