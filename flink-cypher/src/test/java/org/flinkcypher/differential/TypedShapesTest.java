package org.flinkcypher.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.TypedGraphs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shapes whose plans need the tables' types or sizes. */
class TypedShapesTest {

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            from all starts at once => MATCH (a:P)-[:R*]->(b) RETURN b.id, max(a.v)
            from all starts at once => MATCH (a)-[l:R*0..]->(b) WHERE all(r IN l WHERE r.v > 0) RETURN b.v, min(a.v), count(DISTINCT b)
            -[:R*0..]-> => MATCH (a:P)-[:R*]->(b) RETURN DISTINCT a.id, b.id
            -[l:R*0..]-> => MATCH (a:P)-[l:R*]->(b) WHERE all(r IN l WHERE r.v > 0) RETURN a.v, count(DISTINCT b)
            -[:R*0..]-> => MATCH (a:P), (b:G) WHERE a.v = b.v AND NOT EXISTS { (a)-[:R*]->(b) } RETURN a.id, b.id
            Reach => MATCH (a:P {v: 1}) (()-[:U]->()<-[:U]-())+ (b) RETURN count(DISTINCT b)
            Components => MATCH (a:P) (()-[:U]->(:D)<-[:U]-())* (b) RETURN a.id, min(b.id)
            Components => MATCH (a:P) (()-[:U]->(d)<-[:U]-() WHERE COUNT { (d)<--() } < 3)* (b) RETURN a.id, min(b.id)
            Components => MATCH (a:P) (()-[:U]->(d WHERE d.v > 0)<-[:U]-())* (b) WHERE a <> b RETURN a.id, count(DISTINCT b)
            among the nodes that pass => MATCH (a:P) ((x)-[:U]->()-[:O]->(y) WHERE (x)-[:R]->() AND COUNT { (y)--() } < 5)+ (b) RETURN DISTINCT a.id, b.id
            Reach => MATCH (a:P {v: 1})-[l:U|O*]->(b) WHERE all(t IN l WHERE t.v < timestamp()) RETURN count(DISTINCT b)
            Reach => MATCH (a:P {v: 1}) (()-[t:U|O]->() WHERE t.v < timestamp())+ (b) RETURN count(DISTINCT b)
            Reach => MATCH (a:P {v: 1})-[l:U|O*]->(b) WHERE all(t IN l WHERE startNode(t).v <= endNode(t).v) RETURN count(DISTINCT b)
            Components => MATCH (a:P)-[l:U*0..]-(b) WHERE all(t IN l WHERE t.v < timestamp()) RETURN a.id, count(DISTINCT b)
            in order of v => MATCH (a:P {v: 1})-[l*]->(b) WHERE all(i IN range(0, size(l) - 2) WHERE l[i].v < l[i + 1].v) RETURN DISTINCT b.id
            in order of v => MATCH (a)-[l:U|O*0..]->(b) WHERE all(i IN range(1, size(l) - 1) WHERE l[i - 1].v >= l[i].v) RETURN a.id, count(DISTINCT b)
            in order of v => MATCH (a)-[l:U|O*]->(b {v: 1}) WHERE all(i IN range(0, size(l) - 2) WHERE l[i].v <= l[i + 1].v) RETURN DISTINCT a.id
            in order of v => MATCH (a)-[l:O*]-(b) WHERE all(i IN range(0, size(l) - 2) WHERE l[i + 1].v < l[i].v) AND all(t IN l WHERE t.v > 0) RETURN DISTINCT a.id, b.id
            Components => MATCH p = (a:P)-[l:U*0..]-(b) WHERE all(t IN l WHERE t.v / 2.0 > 0) AND none(n IN nodes(p) WHERE n.v % 3 = 2) RETURN a.id, count(DISTINCT b)
            PathSearch => MATCH (a) (()-[:U]->()<-[:U]-())* (b) RETURN DISTINCT a.id, b.id
            Expand => MATCH (a) (()-[:U]->()<-[:U]-()){1,2} (b) RETURN a.id, b.id, count(*)
            Expand => MATCH p = (a) (()<-[:U]-()-[:U]->()){2} (b {id: 20}) RETURN p
            Reach => MATCH (a) ((x)-[r:U]->(d WHERE d.v > 0)<-[s:U WHERE s.v <> 2]-(y) WHERE x.v > 0)+ (b) WHERE a <> b RETURN DISTINCT a.id, b.id
            Reach => MATCH (a) (()-[:U]->()-[:O]->())+ (b) RETURN DISTINCT a.id, b.id
            PathSearch => MATCH (a) (()-[:U]->()-[r:O WHERE r.v > 0]->()){2,} (a) RETURN a.id, count(*)
            Expand => MATCH (g)<-[m:R]-(a) (()-[:U]->()-[:O]->()){1,2} (b)-[n:R]->(h) RETURN g.id, m.v, a.id, b.id, n.v, h.id
            Expand => MATCH (a)-[t:U]->(d) (()-[:O]->()-[:U]->()){1,2} (e)<-[:U]-(a) WHERE d.v <= e.v RETURN t.v, d.id, e.id
            Expand => MATCH (a:P) OPTIONAL MATCH (a) (()-[:U]->()-[:O]->()){0,2} (b:P) RETURN a.id, b.id
            Union => MATCH (a)-[t:U]->(d), (a) (()-[:U]->()<-[:U]-()){1,2} (b) RETURN d.id, b.id
            PathSearch => MATCH (a) (()-[:U]->()<-[:U]-(y)){1,2} (b) RETURN a.id, [n IN y | n.id]
            Union => MATCH (a) ((x)-[:U]->()<-[:U]-(y) WHERE x.v = y.v){1,2} (b) RETURN a.id, b.id
            Union => MATCH (a) (()-[:U]->()-[:O|U]-()){1,2} (b) WHERE any(x IN [1] WHERE a.v = x) RETURN a.id, b.id
            distances => MATCH p = ANY SHORTEST (a:G {v: 1})-[:R]->+(b) RETURN a.id, b.id, length(p)
            distances => MATCH p = SHORTEST 1 (a)-[r:R WHERE r.v > 0]-{1,20}(b:G {v: 1}) RETURN length(p), count(*)
            distances => MATCH p = ANY SHORTEST (a:P {v: 1}) (()-[:U]->()-[:O]->())+ (b WHERE b.v > 0) RETURN a.id, b.id, length(p)
            distances => MATCH (a:G) MATCH p = ANY SHORTEST (a)<-[:R]-*(b:P) RETURN a.id, b.id, length(p)
            distances => MATCH p = shortestPath((a:P {v: 1})-[:R*]->(b:G {v: 1})) RETURN a.id, b.id, length(p)
            distances => MATCH p = ANY (a:P {v: 1})-[:R|U|O]->+(b {v: 1}) WHERE length(p) > 1 RETURN a.id, b.id
            Union => MATCH (a)-[:R]->(b:G) MATCH p = SHORTEST 1 (b)-[:R]->{1,3}(c {v: 1}) RETURN a.id, c.id, length(p)
            PathSearch => MATCH p = ANY SHORTEST (a)-[r WHERE r.v <> 2]->+(a) RETURN a.id, length(p), size([n IN nodes(p) WHERE n = a])
            PathSearch => MATCH p = SHORTEST 1 (a)<--{1,2}(a) RETURN a.id, length(p)
            Reach => MATCH ACYCLIC (a:P {v: 1}) (()-[:U]->()-[:O]->())+ (b) RETURN count(DISTINCT b)
            distances => MATCH ANY (a:G {v: 1})-[l:R]->+(b) RETURN b.id, size(l)
            Top limit 2 => MATCH (a:P)-[r:R]->(g)<-[s:R]-(b:P) RETURN a.id, r.v, s.v ORDER BY s.v DESC, a.id, r.v LIMIT 1
            Union => MATCH (a:G) WHERE EXISTS { MATCH p = ANY SHORTEST (a)-[:R]->+(b) WHERE length(p) = 2 } RETURN a.id
            but the nearest => MATCH p = (a)-[:R|U|O*]->(b) WHERE a <> b RETURN b.id, min(length(p))
            but the nearest => MATCH p = (a:P)-[:U*..20]-(b) WHERE a.v <> b.v RETURN b.id, min(length(p))
            the first with its id => MATCH p = shortestPath((a:P)-[:U|O*..4]->(b)) WHERE a.id <> b.id RETURN b.id, min(length(p))
            factors [1, -1] => MATCH (a:P)-[:R]->(g:G)<-[:R]-(b:P) WHERE NOT (a)-[:U]->()-[:O]->(b) RETURN g.id, count(*)
            NodeLookup (n): n.v => MATCH (m:D {kind: 'hub'})<-[:U]-()-[:U]->(n:D {kind: 'hub'}) RETURN m.v, n.v, count(*)
            NodeLookup (n): n.v => MATCH (m:D {kind: 'hub'})<-[:U]-(a)-[:U]->(n:D {kind: 'hub'}) WHERE m.v >= n.v RETURN m.id, count(a)
            NodeLookup (m): m.v => MATCH (m:D {kind: 'hub'})<-[:U]-()-[:R]->() WHERE m.v > 0 RETURN count(DISTINCT m), max(m.v)
            NodeLookup (m): m.v => MATCH (a:P)-[t:U]->(m:D) RETURN t.v AS v, a.id AS a, m.id AS d, m.v ORDER BY v, a, d LIMIT 2
            by draw, a for each g => MATCH (a:P)-[:R]->(g:G)<-[:R]-(b:P) WHERE a <> b RETURN b.id, count(DISTINCT g)
            by draw, a.v for each g => MATCH (a:P)-[:R]->(g:G)<-[:R]-(b:P) WHERE a.v <> b.v RETURN DISTINCT b.id, g.v
            limit 3 by draw => MATCH (d)<-[:U]-(a:P)-[:R]->(g:G)<-[:R]-(b:P)-[:U]->()-[:O]->(c) WHERE a.v <> b.v AND c.id <> a.v RETURN DISTINCT b.id, c.id
            Reach => MATCH p = (a:P)-[:U*]->(b) MATCH (b)-[:O*]->(c) RETURN c.id, min(length(p))
            Reach => MATCH p = (a)-[:U*]->(b)-[:O*]->(c) RETURN min(length(p))
            Top => MATCH (a:P)-[:U]->(c) WITH a, collect(c) AS l UNWIND l AS b RETURN a.id, b.v ORDER BY a.id, b.v LIMIT 2
            Top => MATCH (a:P)-[r:R]->(g)<-[s:R]-(c:P) WITH r, s, head([c]) AS b RETURN b.v, r, s ORDER BY b.v, r, s LIMIT 1
            Top limit 1 by a.v for each g => MATCH (a:P)-[:R]->(g:G)<-[:R]-(b:P) WHERE a.v < b.v RETURN count(DISTINCT b)
            the first with its v => MATCH (a:P)-[:U]->(d)-[:O|R*1..2]->(f) WHERE a.v <> f.v RETURN DISTINCT f.id
            Components => MATCH (h:G) WITH max(h) AS a CALL algo.components(['R']) YIELD node WHERE node = a RETURN node.id
            Components => MATCH (g:G)<-[:R]-(h) WITH g, max(h) AS a MATCH (a)-[:R*0..]-(b) RETURN a, count(DISTINCT b)
            collect => MATCH (a:P) WITH collect(CASE WHEN a.v = 1 THEN a END) AS l RETURN size([y IN l WHERE (y)-[:U]->()])
            Aggregate => MATCH (a:P)-[l:R*2]->(b) WHERE EXISTS { MATCH (b)<-[:R]-(c) WITH l, count(*) AS n WHERE n > size(l) } RETURN a.id
            Unwind => MATCH (a:P) RETURN reduce(s = 0, x IN [null] | COUNT { MATCH (x)-[:U]->(d) WHERE d.id > s })
            Unwind => MATCH (a:P) RETURN reduce(s = 0, x IN [1, 2] | s + COUNT { MATCH (a)-[:U]->(d) WITH x, s, count(*) AS n WHERE n > x + s })
            """)
    void agreesWithTheNaiveEvaluator(String technique, String query) {
        PlanOptions options = new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1000, true);
        assertThat(Planner.plan(List.of(new NamedQuery("query", query)), TypedGraphs.SCHEMA, options)
                        .explain())
                .contains(technique);
        Faults.requireNone(
                LongStream.range(0, 4).mapToObj(seed -> Scenario.of(query, TypedGraphs.history(new Dice(seed)))));
    }

    /** Other seeds have ties. */
    @Test
    void theStartsOfAWalkKeepTheirOrder() {
        Faults.requireNone(Stream.of(Scenario.of(
                "MATCH (a:P) WITH a ORDER BY a.id MATCH (a)-[:R*]->(f) RETURN f.id, max(a.v) LIMIT 1",
                TypedGraphs.history(new Dice(0)))));
    }
}
