package org.flinkcypher.benchmark.suite;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.DuckDb;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.process.Session;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** A list comprehension with a pattern predicate, over lists of growing length. */
record ComprehensionSuite() implements Suite {
    private static final int HEAP_MEGABYTES = 512;

    /** It reads both lists by position, so neither can be rewritten into a count. */
    private static final String QUERY = """
            MATCH (p:Person) WHERE p.id <= $length
            WITH p ORDER BY p.id
            WITH collect(p) AS people
            WITH people, [x IN people WHERE (x)-[:HAS_INTEREST]->() | x.id] AS ids
            RETURN people[-1].id AS last, ids[-1] AS lastKept, size(ids) AS kept""";

    @Override
    public String target() {
        return "A comprehension with a pattern predicate, warm in `shell`, in a 512 MB heap. Target: time linear in the list.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows();
        Map<String, Sessions.Question> questions = new LinkedHashMap<>();
        try (DuckDb db = new DuckDb()) {
            db.load("has_interest", follows.folder().resolve("has_interest.csv"));
            for (int divisor : List.of(8, 4, 2, 1)) {
                long length = follows.people() / divisor;
                Answer answer = Answer.of(db.query("SELECT " + length + " AS \"last\", max(src) AS lastKept,"
                        + " count(DISTINCT src) AS kept FROM has_interest WHERE src <= " + length));
                questions.put(
                        String.format(Locale.ROOT, "%,d nodes", length),
                        new Sessions.Question(Map.of("length", length), answer));
            }
        }
        return () -> {
            try (Session shell = Sessions.shell(bench.launcher().withHeap(HEAP_MEGABYTES), follows.graph())) {
                for (Map.Entry<String, Sessions.Question> row : questions.entrySet()) {
                    bench.measure(
                            row.getKey(),
                            Sample.OURS,
                            Unit.MILLISECONDS,
                            () -> Sessions.warmMilliseconds(bench, shell, QUERY, List.of(row.getValue())));
                }
            }
        };
    }
}
