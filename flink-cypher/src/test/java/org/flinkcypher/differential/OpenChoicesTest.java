package org.flinkcypher.differential;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.flinkcypher.testing.Scenario;
import org.junit.jupiter.api.Test;

/** Where Cypher leaves a choice open, every mode, plan and parallelism must still make the same one. */
class OpenChoicesTest {
    @Test
    void randomQueries() {
        long first = Long.getLong("firstSeed", 0);

        check(LongStream.range(first, first + Long.getLong("querySeeds", 150) / 4)
                .mapToObj(Scenario::randomWithOpenChoices));
    }

    @Test
    void tiesOrdersAndPaths() {
        check(Stream.of(
                        "MATCH (a)~r~(b) «¦WITH * ORDER BY r.v »RETURN «a¦a.v, r¦b.s» «¦SKIP 1 »LIMIT 2",
                        "MATCH (a)~r~(b)«¦~()» RETURN «¦a.v,» collect(«¦DISTINCT »«b¦r.m¦[b.v, r.id]»)",
                        "MATCH (a) RETURN a.id, «[(a)~(b) | b.id]¦[p = (a)~*..2~() | p][0]¦COLLECT { MATCH (a)~(b) RETURN b LIMIT 1 }»",
                        "MATCH (a)~(b) WITH a, collect(b) AS l UNWIND l AS x «¦MATCH (x)~()» RETURN «collect(x.id)¦x.id LIMIT 2»",
                        "MATCH (a§), (b§) WHERE a <> b MATCH p = shortestPath((a)«~*~¦~*0..3~»(b)) «¦WHERE length(p) > 1» RETURN p",
                        "MATCH p = shortestPath((a«¦ {v: 1}»)~*~(b«¦ {v: 2}»)) WHERE a <> b RETURN p",
                        "MATCH (a)«¦~()» RETURN «DISTINCT a.m¦a.m, count(*)¦min(a.m), max(a.m)¦a.m ORDER BY a.m LIMIT 3»")
                .flatMap(template -> Templates.scenarios(template, Long.getLong("shapeSeeds", 6))));
    }

    private static void check(Stream<Scenario> scenarios) {
        Faults.requireNone(scenarios.map(Engines::withBatchAnswers));
    }
}
