package org.flinkcypher.benchmark.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Nodes and twice as many edges between random ones. Of the 1,000 changes in each second, a third delete an edge. */
public record RandomEdges(Path folder, int changes) {
    public static final String COMPONENT_SIZES =
            "CALL algo.components(['E']) YIELD component WITH component, count(*) AS size RETURN size, count(*) AS n";

    private static final String GRAPH = """
            nodes:
              - {label: N, source: nodes.csv, key: id}
            relationships:
              - {type: E, source: [edges.csv, %s], key: id, time: time, op: op, from: {label: N, column: src}, to: {label: N, column: dst}}
            """;

    private record Edge(int id, int start, int end) {}

    public static RandomEdges in(Path data, int nodes, int changes) throws Exception {
        return new RandomEdges(
                Cached.make(
                        data.resolve("random-" + nodes + "-" + changes),
                        path -> new RandomEdges(path, changes).write(nodes)),
                changes);
    }

    public Replay replay() {
        return Replay.in(folder, changes);
    }

    public Path initialAnswer() {
        return folder.resolve("initial.jsonl");
    }

    public Path finalAnswer() {
        return folder.resolve("final.jsonl");
    }

    private void write(int nodes) throws IOException {
        Random random = new Random(1);
        List<Edge> edges = new ArrayList<>();
        try (CsvFile nodeFile = new CsvFile(folder.resolve("nodes.csv"), "id");
                CsvFile edgeFile = new CsvFile(folder.resolve("edges.csv"), "id,src,dst");
                CsvFile changeFile = new CsvFile(folder.resolve("changes.csv"), "time,op,id,src,dst");
                CsvFile firstChange = new CsvFile(folder.resolve("first-change.csv"), "time,op,id,src,dst")) {
            for (int node = 0; node < nodes; node++) {
                nodeFile.row(node);
            }
            while (edges.size() < 2 * nodes) {
                Edge edge = new Edge(edges.size(), random.nextInt(nodes), random.nextInt(nodes));
                edges.add(edge);
                edgeFile.row(edge.id, edge.start, edge.end);
            }
            sizes(nodes, edges).write(initialAnswer());
            firstChange.row(1, "delete", 0, "", "");
            for (int change = 1; change <= changes; change++) {
                if (change % 3 == 0) {
                    Collections.swap(edges, random.nextInt(edges.size()), edges.size() - 1);
                    changeFile.row(change, "delete", edges.remove(edges.size() - 1).id, "", "");
                } else {
                    Edge edge = new Edge(2 * nodes + change, random.nextInt(nodes), random.nextInt(nodes));
                    edges.add(edge);
                    changeFile.row(change, "insert", edge.id, edge.start, edge.end);
                }
            }
        }
        sizes(nodes, edges).write(finalAnswer());
        Files.writeString(replay().stream(), GRAPH.formatted("changes.csv"));
        Files.writeString(replay().loadOnly(), GRAPH.formatted("first-change.csv"));
    }

    /** By union and find. */
    private static Answer sizes(int nodes, List<Edge> edges) {
        int[] parents = IntStream.range(0, nodes).toArray();
        edges.forEach(edge -> parents[root(parents, edge.start)] = root(parents, edge.end));
        int[] members = new int[nodes];
        IntStream.range(0, nodes).forEach(node -> members[root(parents, node)]++);
        Answer answer = new Answer();
        Arrays.stream(members)
                .filter(size -> size > 0)
                .boxed()
                .collect(Collectors.groupingBy(size -> size, Collectors.counting()))
                .forEach((size, count) -> answer.add(Answer.JSON.valueToTree(Map.of("size", size, "n", count)), 1));
        return answer;
    }

    private static int root(int[] parents, int start) {
        int node = start;
        while (parents[node] != node) {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        return node;
    }
}
