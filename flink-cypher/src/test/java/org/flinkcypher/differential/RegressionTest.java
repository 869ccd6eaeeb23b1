package org.flinkcypher.differential;

import java.util.stream.Stream;
import org.flinkcypher.testing.Scenario;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries that were once answered wrongly, each with the seed of a graph that showed it. */
class RegressionTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            8245 => MATCH p = shortestPath((a)-[l:R|S*]-(b)) WHERE a <> b AND all(r IN l WHERE r.v >= b.v) RETURN a.id, b.id, length(p)
            1 => MATCH (a)-[q]->(b)-[r]->(c) WHERE r <> r RETURN count(*)
            283 => MATCH (a:Z) RETURN COUNT { MATCH (b) WHERE 1 / (b.v - b.v) > 0 }
            104 => MATCH (a:Z) OPTIONAL MATCH (b) WHERE 1 / (b.v - b.v) > 0 RETURN *
            933 => MATCH (a) RETURN a.id, coalesce(a.id, COUNT { (a)<-[]-(b) WHERE 1 / b.v > 0 })
            1618 => MATCH (a)-[:R|S]-(b) WHERE b.v + 0 = 1 WITH * WHERE 6 / coalesce(b.v, 0) > 2 RETURN a.id
            420 => MATCH (a)-[:S]->(b) WHERE EXISTS { (b)-[:R]->(c) WHERE b.v + 0 <> 0 } AND 6 / b.v > 2 RETURN a.id
            275589 => MATCH (m {s: 'a'})-[q:R]-(a)-[:R|S]-()<-[]-(n {s: 'b'}) WHERE m.v <= n.v RETURN sum(6 / m.v)
            2601005 => MATCH (a)--(b)<--(c)--(d) WHERE a.t > c.t RETURN a.id, b.id, c.id
            3102005 => MATCH (a)-[:R|S]->(b)-[:S]->(c)-[:S]->(d)-[:R|S]-(a) WHERE a.t < c.t RETURN a.id, b.id, c.id
            100667 => MATCH (a), (b) MATCH p = allShortestPaths((a)-[l:R*0..]-(b)) WHERE size(l) > 1 RETURN a.id, b.id, length(p)
            1411 => MATCH (a)-[:R]->(b)-[:R]-(c) WHERE a <> c AND 6 / b.v > 2 RETURN avg(a.t)
            21208 => MATCH REPEATABLE ELEMENTS (a:B)-[r:R|S]-{1,2}(b)<-[]-(c) WHERE b.t IS NOT NULL AND datetime({epochMillis: b.t}) < datetime() - duration('PT1.5S') RETURN a.id, count(*)
            6 => MATCH (m)-[q]->(x) WITH m, x, collect(q.id) AS l WITH m.id % 2 AS k, m.v AS w, l, x, count(DISTINCT x) AS c UNWIND l AS z RETURN z
            1 => MATCH (m)-[q]->() WITH m, count(q) AS n MATCH (m)-[r]-(x) WITH m, n, x, r ORDER BY r.id WITH m, n, x, collect(r.id) AS l WITH m.id % 2 AS k, n, x, l, count(*) AS c UNWIND l AS z RETURN z
            1 => MATCH (m)-[q]->() WITH m, m.id AS i, count(q) AS n MATCH (m)--(a) WITH m.id % 2 AS k, m.v AS w, i, n, sum(n) AS s, count(DISTINCT a) AS c MATCH (b) RETURN i, n, count(*)
            16617 => MATCH p = allShortestPaths((a)-[*]->(b)) WHERE a <> b AND none(n IN nodes(p)[1..-1] WHERE n.id >= 0) AND length(p) > 1 RETURN length(p)
            1 => MATCH (a:Z) (()-[:R]->()-->(y) WHERE COUNT { (y)-[s]-() WHERE 1 / (s.id - s.id) > 0 } < 2)+ (b) RETURN b.id
            3 => MATCH (x:A) WITH collect(x) AS l RETURN reduce(s = 0, z IN l | s + COUNT { MATCH p = (a)-[*0..]-(b) WHERE all(n IN nodes(p) WHERE NOT (n)-->(z)) WITH a, count(DISTINCT b) AS c WHERE c > 1 RETURN a })
            1 => MATCH (x:A) WITH collect(x) AS l RETURN size([z IN l WHERE EXISTS { MATCH p = shortestPath((a)-[*..3]->(b)) WHERE a <> b AND all(n IN nodes(p) WHERE NOT (n)-->(z)) }])
            1 => MATCH (s) ((x)-[r]->(y) WHERE EXISTS { MATCH p = shortestPath((a)-[*..2]->(b)) WHERE a <> b AND all(n IN nodes(p) WHERE NOT (n)-->(y)) }){1,2} (t) RETURN s.id, t.id
            1 => MATCH p = shortestPath((a)-[l*..3]->(b)) WHERE a <> b AND all(r IN l WHERE any(k IN [1] WHERE r.t < timestamp())) RETURN a.id
            1 => MATCH (a)-[l*0..]-(b) WHERE all(r IN l WHERE any(k IN [1] WHERE r.t < timestamp())) RETURN a, count(DISTINCT b)
            1 => MATCH (a)-->(m)-->(b) WHERE b.id = 77 AND 9223372036854775295 + (COUNT { (m)--() } / 100000000000) + 500 + 500 > 0 RETURN a.id
            3934 => MATCH (a) CALL (a) { MATCH (a)-[:S]->(x) RETURN x UNION RETURN a AS x } RETURN a.id, x
            """)
    void agreesWithTheNaiveEvaluator(long seed, String query) {
        Faults.requireNone(Stream.of(Scenario.random(seed, query).orElseThrow()));
    }
}
