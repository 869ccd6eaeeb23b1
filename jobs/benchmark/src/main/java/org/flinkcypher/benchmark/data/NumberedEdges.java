package org.flinkcypher.benchmark.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The follows graph with a number as each edge's key. People and edges may both change, through followed folders. */
public record NumberedEdges(Path folder) {
    /** Anyone may come to have the name, so all edges must be kept by both their ends, while the answer is one row. */
    public static final String QUERY = "MATCH (a:Person {name: 'Person 1'})-[f:FOLLOWS]-(b:Person)"
            + " RETURN count(DISTINCT f) AS edges, count(DISTINCT b) AS people";

    private static final String SQL = "SELECT count(*) AS edges, count(DISTINCT src + dst - 1) AS people"
            + " FROM numbered WHERE 1 IN (src, dst)";

    private static final String GRAPH = """
            nodes:
              - label: Person
                source: [../person.csv, {path: people, follow: true}]
                key: id
                time: time
                op: op
            relationships:
              - type: FOLLOWS
                source: [follows.csv, {path: edges, follow: true}]
                from: {label: Person, column: src}
                to: {label: Person, column: dst}
                key: id
                time: time
                op: op
            """;

    /** With all the people, and at most so many of the edges. */
    public static NumberedEdges of(Follows follows, long most) throws Exception {
        Path folder = follows.folder().resolve(most == Long.MAX_VALUE ? "numbered" : "numbered-" + most);
        return new NumberedEdges(Cached.make(folder, path -> new NumberedEdges(path).write(follows, most)));
    }

    public Path definition() {
        return folder.resolve("graph.yaml");
    }

    public Path answer() {
        return folder.resolve("answer.jsonl");
    }

    public long edges() throws IOException {
        try (Stream<String> lines = Files.lines(folder.resolve("follows.csv"))) {
            return lines.count() - 1;
        }
    }

    private void write(Follows follows, long most) throws Exception {
        new CsvFile(folder.resolve("people/none.csv"), "time,op,id,name,gender,age").close();
        new CsvFile(folder.resolve("edges/none.csv"), "time,op,id,src,dst").close();
        Files.writeString(definition(), GRAPH);
        try (DuckDb db = new DuckDb()) {
            db.load("follows", follows.folder().resolve("follows.csv"));
            db.execute("CREATE TABLE numbered AS SELECT rowid AS id, src, dst FROM follows WHERE rowid < " + most);
            db.write("numbered", folder.resolve("follows.csv"));
            Files.write(answer(), db.query(SQL));
        }
    }
}
