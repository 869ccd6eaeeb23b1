package org.flinkcypher.semantics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.PlanOptions.Mode;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages good queries at random. Each must be planned, or be refused with a {@link QueryException}. */
class QueryFuzzTest {
    private static final int ROUNDS = 4_000;
    private static final Map<String, Object> PARAMETERS = Map.of("k", 1L, "l", List.of(true));
    private static final Pattern PIECE = Pattern.compile("\\w+ ?|\\W ?");
    private static final List<String> QUERIES = List.of(
            "MATCH (a)-->(b)-->(c) USING JOIN ON b RETURN s'x{a.k}y{1}' AS t, {k: v IN b | k: v} AS m, count(*) GROUP BY t, b",
            "MATCH p = (a:A&!B {k: $k})-[r:R|S*1..3 {w: 1}]->(b WHERE b.x > 0) RETURN DISTINCT a, length(p) AS n",
            "MATCH (a) OPTIONAL MATCH (a)<--(b) WITH a, count(DISTINCT b) AS c ORDER BY c DESC SKIP 1 LIMIT 2 RETURN *",
            "UNWIND [1, 2.5, 'a\\u0041', null, {k: [0x1F]}] AS x RETURN x[0], x[1..], -x ^ 2 % 3, 1 < x <= 2",
            "MATCH (a) WHERE NOT (a)-[:R]-() AND EXISTS { (a)-->(b) WHERE b:B } RETURN a {.*, n: COUNT { (a)--() }}",
            "MATCH (a) CALL (a) { MATCH (a)-->(b) RETURN b UNION ALL RETURN a AS b } RETURN collect(b.x)[0], a.y",
            "RETURN [x IN range(1, 3) WHERE x IS NOT NULL | x], reduce(s = 0, x IN $l | s + x), all(x IN $l WHERE x)",
            "MATCH (a), (b) RETURN shortestPath((a)-[*]-(b)), [p = (a)-->(c) WHERE c.s =~ 'a.*' | p] // paths",
            "WITH datetime({timezone: 'Z'}) AS `t` RETURN CASE t.hour WHEN 1, 2 THEN date() ELSE timestamp() END;",
            "MATCH (a) OPTIONAL CALL { WITH a RETURN COLLECT { RETURN a.s STARTS WITH \"x\" } AS l } RETURN max(l)");
    private static final List<String> STRAY =
            List.of("\\", "`", "/*", "\0", "\r", "\uD83D", "\uD83D\uDE00", "é", "9".repeat(30), "1e999", "$", "#");

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void onlyQueryExceptionsComeOut(long seed) {
        Random random = new Random(seed);
        int planned = 0;
        for (int round = 0; round < ROUNDS; round++) {
            String text = damaged(random);
            try {
                Mode mode = round % 2 == 0 ? Mode.BATCH : Mode.CONTINUOUS;
                Planner.plan(
                        List.of(new NamedQuery("fuzz", text)),
                        TestGraph.OPEN,
                        new PlanOptions(mode, PARAMETERS, 0, 1000, true));
                planned++;
            } catch (QueryException refusal) {
                assertThat(refusal).hasMessageStartingWith("fuzz");
            } catch (RuntimeException crash) {
                throw new AssertionError("Seed " + seed + ": " + text, crash);
            }
        }
        assertThat(planned).isBetween(ROUNDS / 50, ROUNDS / 2);
    }

    private static String damaged(Random random) {
        List<String> pieces = pieces(random);
        for (int edits = 1 + random.nextInt(2); edits > 0 && !pieces.isEmpty(); edits--) {
            int at = random.nextInt(pieces.size());
            List<String> donor = pieces(random);
            int from = random.nextInt(donor.size());
            switch (random.nextInt(8)) {
                case 0 -> pieces.remove(at);
                case 1 -> pieces.subList(at, pieces.size()).clear();
                case 2 -> pieces.add(at, STRAY.get(random.nextInt(STRAY.size())));
                case 3 -> pieces.addAll(at, donor.subList(from, Math.min(donor.size(), from + random.nextInt(12))));
                case 4 -> pieces.set(at, pieces.get(random.nextInt(pieces.size())));
                default -> pieces.set(at, donor.get(from));
            }
        }
        return String.join("", pieces);
    }

    private static List<String> pieces(Random random) {
        String query = QUERIES.get(random.nextInt(QUERIES.size()));
        return new ArrayList<>(
                PIECE.matcher(query).results().map(MatchResult::group).toList());
    }
}
