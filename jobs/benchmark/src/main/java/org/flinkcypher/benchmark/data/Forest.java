package org.flinkcypher.benchmark.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Random reply trees of one size. Each change, in a second of its own, moves one reply to another parent in its tree. */
public record Forest(Path folder, int changes) {
    public static final String QUERY = "MATCH (reply:Message)-[:REPLY_OF*0..]->(above:Message) RETURN count(*) AS n";

    private static final String GRAPH = """
            nodes:
              - {label: Message, source: message.csv, key: id}
            relationships:
              - type: REPLY_OF
                source: [reply_of.csv, moves.csv]
                from: {label: Message, column: src}
                to: {label: Message, column: dst}
                key: src
                time: time
            """;

    public static Forest in(Path data, int edges, int treeSize, int changes) throws Exception {
        Path folder = data.resolve("forest-" + edges + "-" + treeSize + "-" + changes);
        return new Forest(Cached.make(folder, path -> write(path, edges, treeSize, changes)), changes);
    }

    public Path graph() {
        return folder.resolve(Replay.STREAM);
    }

    public Path initialAnswer() {
        return folder.resolve("initial.jsonl");
    }

    public Path finalAnswer() {
        return folder.resolve("final.jsonl");
    }

    private static void write(Path folder, int edges, int treeSize, int changes) throws IOException {
        Random random = new Random(1);
        int trees = Math.max(1, edges / (treeSize - 1));
        int[] parents = new int[trees * treeSize];
        try (CsvFile nodes = new CsvFile(folder.resolve("message.csv"), "id");
                CsvFile replies = new CsvFile(folder.resolve("reply_of.csv"), "src,dst");
                CsvFile moves = new CsvFile(folder.resolve("moves.csv"), "time,src,dst")) {
            for (int node = 0; node < parents.length; node++) {
                int place = node % treeSize;
                parents[node] = place == 0 ? node : node - 1 - random.nextInt(place);
                nodes.row(node);
                if (place > 0) {
                    replies.row(node, parents[node]);
                }
            }
            Forest forest = new Forest(folder, changes);
            writeAnswer(parents, forest.initialAnswer());
            for (long second = 1; second <= changes; second++) {
                int place = random.nextInt(2, treeSize);
                int root = random.nextInt(trees) * treeSize;
                int node = root + place;
                parents[node] = root + (parents[node] - root + random.nextInt(1, place)) % place;
                moves.row(second * 1000, node, parents[node]);
            }
            writeAnswer(parents, forest.finalAnswer());
            Files.writeString(forest.graph(), GRAPH);
        }
    }

    private static void writeAnswer(int[] parents, Path file) throws IOException {
        int[] depths = new int[parents.length];
        long paths = 0;
        for (int node = 0; node < parents.length; node++) {
            depths[node] = parents[node] == node ? 0 : depths[parents[node]] + 1;
            paths += depths[node] + 1;
        }
        Files.writeString(file, "{\"n\":" + paths + "}\n");
    }
}
