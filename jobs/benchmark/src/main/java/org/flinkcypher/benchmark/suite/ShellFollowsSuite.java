package org.flinkcypher.benchmark.suite;

import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.process.Session;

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
            ShellSqlSuite.measure(bench, follows.questions());
            Sessions.timeAll(bench, follows.questions(), "ladybug", ladybug, Follows::cypher);
        };
    }
}
