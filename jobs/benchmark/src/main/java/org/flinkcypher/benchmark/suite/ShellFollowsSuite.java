package org.flinkcypher.benchmark.suite;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.process.Session;
import org.flinkcypher.benchmark.report.Unit;

/** Warm queries over the whole follows graph. */
record ShellFollowsSuite() implements Suite {
    @Override
    public String target() {
        return "`shell`, warm, on the follows graph. Target: 3× LadybugDB, geometric mean. DuckDB is for reference.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows();
        follows.computeAnswers(bench.selected(Follows.QUERIES_AND_RINGS));
        Session ladybug = Sessions.ladybug(bench, follows);
        return () -> {
            bench.forEachProduct(
                    "start",
                    (engine, launcher) ->
                            run(bench, follows, engine, Sessions.shell(launcher, follows.graph()), Follows::cypher));
            run(bench, follows, "ladybug", ladybug, Follows::cypher);
            run(bench, follows, "duckdb", Sessions.duckDb(bench.launcher(), follows), Follows::sql);
        };
    }

    private static void run(Bench bench, Follows follows, String engine, Session session, UnaryOperator<String> text)
            throws Exception {
        try (session) {
            for (String query : bench.selected(Follows.QUERIES_AND_RINGS)) {
                var questions = List.of(new Sessions.Question(Map.of(), Answer.read(follows.initialAnswer(query))));
                bench.measure(
                        query,
                        engine,
                        Unit.MILLISECONDS,
                        () -> Sessions.warmMilliseconds(bench, session, text.apply(query), questions));
            }
        }
    }
}
