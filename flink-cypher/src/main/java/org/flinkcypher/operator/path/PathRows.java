package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Turns what searches find into batches of output rows. */
final class PathRows implements Search.Found {
    /** Long paths end a batch early, so that its size stays bounded. */
    private static final int MAX_LISTED_EDGES = 1 << 18;

    private final PathSearchSpec spec;
    private final PathGraph graph;
    private final Consumer<Batch> consumer;
    private final BatchBuilder out;
    private final long[] startBits;
    private List<Object> start = List.of();
    private long weight;
    private int listedEdges;

    PathRows(PathSearchSpec spec, PathGraph graph, Consumer<Batch> consumer) {
        this.spec = spec;
        this.graph = graph;
        this.consumer = consumer;
        out = new BatchBuilder(spec.outputWidth());
        startBits = new long[spec.startWidth()];
    }

    /** The following rows belong to this start row. */
    void begin(List<Object> row, long rowWeight) {
        start = row;
        weight = rowWeight;
        Arrays.setAll(startBits, c -> Column.bitsOf(row.get(c)));
    }

    void emptyPath() {
        List<Object> none = spec.needsPath() ? List.of() : null;
        add(startBits[0], 0, none, none, none, 1);
    }

    @Override
    public void path(IntArrayList edges) {
        Automaton automaton = spec.automaton();
        if (automaton != null) {
            match(automaton, edges);
            return;
        }
        int length = edges.size();
        int end = graph.target(edges.get(length - 1));
        if (!spec.needsPath()) {
            end(end, length, 1);
            return;
        }
        Object[] ids = new Object[length];
        @Nullable Object[] relationships = new Object[length];
        @Nullable Object[] nodes = new Object[length];
        for (int step = 0; step < length; step++) {
            ids[step] = graph.relationshipId(edges.get(step));
            relationships[step] = graph.relationship(edges.get(step));
            nodes[step] = graph.targetValue(edges.get(step));
        }
        listedEdges += length;
        add(graph.nodeId(end), length, Arrays.asList(ids), Arrays.asList(relationships), Arrays.asList(nodes), 1);
    }

    @Override
    public void end(int node, int length, long paths) {
        add(graph.nodeId(node), length, null, null, null, paths);
    }

    private void match(Automaton automaton, IntArrayList match) {
        int length = match.size() - automaton.legs().size();
        long end = length == 0 ? startBits[0] : graph.nodeId(graph.target(match.get(length - 1)));
        listedEdges += length;
        add(
                end,
                length,
                spec.needsPath() ? automaton.counts(match) : null,
                spec.needsPath() ? automaton.path(start.get(start.size() - 1), match, length, graph) : null,
                null,
                1);
    }

    void flush() {
        listedEdges = 0;
        if (!out.isEmpty()) {
            consumer.accept(out.build());
        }
    }

    private void add(
            long end,
            int length,
            @Nullable List<?> ids,
            @Nullable Object relationships,
            @Nullable List<?> nodes,
            long paths) {
        int width = startBits.length;
        for (int c = 0; c < width; c++) {
            Object value = start.get(c);
            out.column(c).addTagged(Column.tagOf(value), startBits[c], value);
        }
        out.column(width).addLong(end);
        if (spec.mode() == PathSearchSpec.Mode.REACHABLE) {
            out.column(width + 1).addNull();
        } else {
            out.column(width + 1).addLong(length);
        }
        out.column(width + 2).add(ids);
        out.column(width + 3).add(relationships);
        out.column(width + 4).add(nodes);
        out.endRow(Math.multiplyExact(weight, paths));
        if (out.isFull() || listedEdges > MAX_LISTED_EDGES) {
            flush();
        }
    }
}
