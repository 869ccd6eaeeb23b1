package org.flinkcypher.benchmark.suite;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Cached;
import org.flinkcypher.benchmark.data.DuckDb;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.process.Session;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** The shell over a snapshot folder: how soon it is ready, and what a small query costs. */
record ShellStartSuite() implements Suite {
    private static final int PEOPLE = 100;
    private static final String TWO_HOPS =
            "MATCH (a:Person {id: $id})-[:FOLLOWS]->(b)-[:FOLLOWS]->(c) RETURN count(DISTINCT c) AS n";
    private static final String TWO_HOPS_SQL =
            "SELECT count(DISTINCT g.dst) AS n FROM follows f JOIN follows g ON g.src = f.dst WHERE f.src = ";

    @Override
    public String target() {
        return "`shell` on a snapshot of the follows graph. Target: ready within 2 s, and two hops from one person in"
                + " under 5 ms warm.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows();
        List<String> answers =
                Files.readAllLines(Cached.make(follows.folder().resolve("answers/two-hops.jsonl"), path -> {
                    try (DuckDb db = new DuckDb()) {
                        db.load(follows.folder(), Follows.TABLES);
                        List<String> rows = new ArrayList<>();
                        for (int person = 1; person <= PEOPLE; person++) {
                            rows.addAll(db.query(TWO_HOPS_SQL + person));
                        }
                        Files.write(path, rows);
                    }
                }));
        List<Sessions.Question> questions = new ArrayList<>();
        for (String answer : answers) {
            questions.add(new Sessions.Question(Map.of("id", questions.size() + 1L), Answer.of(List.of(answer))));
        }
        return () -> bench.attempt("ready", Sample.OURS, () -> run(bench, follows, questions));
    }

    private static void run(Bench bench, Follows follows, List<Sessions.Question> questions) throws Exception {
        // Not kept between runs, since it is the measured build's own format.
        Path snapshot = follows.folder().resolve("snapshot");
        Cached.delete(snapshot);
        bench.launcher()
                .ours(List.of("snapshot", "--graph", follows.graph(), "--out", snapshot))
                .output();
        try (Session shell = Sessions.shell(bench.launcher(), snapshot)) {
            double first = shell.ask(TWO_HOPS, questions.get(0).parameters()).seconds();
            double warm = Sessions.warmMilliseconds(bench, shell, TWO_HOPS, questions);
            bench.record("ready", Sample.OURS, Unit.SECONDS, shell.readySeconds());
            bench.record("two hops, first", Sample.OURS, Unit.MILLISECONDS, 1000 * first);
            bench.record("two hops, warm", Sample.OURS, Unit.MILLISECONDS, warm);
        }
    }
}
