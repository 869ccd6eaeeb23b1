package org.flinkcypher.benchmark.data;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** The follows graph: people, hubs, interests and cities, with changes to who follows whom, 1,000 a second. */
public record Follows(Path folder, int people, int changes) {
    public static final List<String> QUERIES = List.of(
            "optional-count",
            "optional-same-type-count",
            "two-hop-filtered-count",
            "outer-hop",
            "not-followed-back",
            "shared-interest",
            "most-followed");
    public static final String RINGS = "rings";
    public static final List<String> QUERIES_AND_RINGS =
            Stream.concat(QUERIES.stream(), Stream.of(RINGS)).toList();

    public static Follows in(Path data, int people, int changes) throws Exception {
        Path folder = data.resolve("follows-" + people + "-" + changes);
        return new Follows(
                Cached.make(folder, path -> new FollowsGenerator(path, people).write(changes)), people, changes);
    }

    public static String cypher(String query) {
        return Resources.text("follows/" + query + ".cypher");
    }

    public static String sql(String query) {
        return Resources.text("follows/" + query + ".sql");
    }

    /** Loads the tables that the SQL queries read, without the changes. */
    public static void load(Path folder, DuckDb db) throws SQLException {
        for (String table : List.of("person", "has_interest", "follows")) {
            db.load(table, folder.resolve(table + ".csv"));
        }
    }

    public Path graph() {
        return folder.resolve("graph.yaml");
    }

    /** Makes the files of {@link #initialAnswer} and {@link #finalAnswer}. */
    public void computeAnswers(List<String> queries) throws Exception {
        if (queries.stream().allMatch(query -> Files.exists(finalAnswer(query)))) {
            return;
        }
        try (DuckDb db = new DuckDb()) {
            load(folder, db);
            for (String query : queries) {
                Cached.make(initialAnswer(query), path -> Files.write(path, db.query(sql(query))));
            }
            db.apply("follows", folder.resolve("follows_changes.csv"), "src, dst");
            for (String query : queries) {
                Cached.make(finalAnswer(query), path -> Files.write(path, db.query(sql(query))));
            }
        }
    }

    public Path initialAnswer(String query) {
        return folder.resolve("answers/" + query + ".initial.jsonl");
    }

    public Path finalAnswer(String query) {
        return folder.resolve("answers/" + query + ".final.jsonl");
    }

    public Replay replay() {
        return Replay.in(folder, changes);
    }
}
