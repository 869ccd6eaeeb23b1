package org.flinkcypher.benchmark.data;

import java.nio.file.Files;
import java.nio.file.Path;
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
    /** Those that the SQL queries read. */
    public static final List<String> TABLES = List.of("person", "has_interest", "follows");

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

    public Questions questions() {
        return new Questions(folder, graph(), TABLES, "follows", QUERIES_AND_RINGS);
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
            db.load(folder, TABLES);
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
