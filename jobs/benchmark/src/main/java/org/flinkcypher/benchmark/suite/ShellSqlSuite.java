package org.flinkcypher.benchmark.suite;

import org.flinkcypher.benchmark.data.Questions;

/** Warm queries over a whole graph, beside DuckDB. */
record ShellSqlSuite(boolean social) implements Suite {
    @Override
    public String target() {
        return "`shell`, warm, " + (social ? "ten subgraph counts on the social" : "on the payments")
                + " graph. Target: 2× DuckDB's tuned SQL, geometric mean; none under 0.5×.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Questions questions = social ? Questions.of(bench.social()) : Questions.of(bench.payments());
        for (String name : bench.selected(questions.names())) {
            questions.initialAnswer(name);
        }
        return () -> measure(bench, questions);
    }

    static void measure(Bench bench, Questions questions) throws Exception {
        bench.forEachProduct(
                "start",
                (engine, launcher) -> Sessions.timeAll(
                        bench, questions, engine, Sessions.shell(launcher, questions.graph()), questions::cypher));
        Sessions.timeAll(bench, questions, "duckdb", Sessions.duckDb(bench.launcher(), questions), questions::sql);
    }
}
