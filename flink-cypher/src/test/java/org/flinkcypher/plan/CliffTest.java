package org.flinkcypher.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.SimulatedJob;
import org.flinkcypher.testing.SkewedGraph;
import org.flinkcypher.testing.SummedAnswer;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Looks for queries whose cost follows the graph and not the change. Each is said in several ways, and run on a skewed
 * graph and on one with eight times the nodes and hubs. Work is the rows that steps emit. More queries are tried with
 * {@code -DcliffSeeds=N}.
 */
class CliffTest {
    private static final int SMALL = 300;
    private static final int LARGE = 8 * SMALL;
    private static final int STEPS = 4;
    private static final double MOST_GROWTH = 3;
    private static final double MOST_BETWEEN_PHRASINGS = 3;

    /** So many rows for each change are cheap, however they have grown. */
    private static final double FEW_ROWS = 40;

    private static final List<TestGraph> SMALL_HISTORY = history(SMALL);
    private static final List<TestGraph> LARGE_HISTORY = history(LARGE);

    private record Run(double rowsForEachChange, Map<List<Object>, Long> answer) {}

    static Stream<List<String>> questions() {
        return Stream.concat(
                Stream.of(
                        List.of(
                                "MATCH (a)-[t:T]->(b)-[u:T]->(c)-[v:T]->(a) WHERE t.at < u.at AND u.at < v.at RETURN count(*)",
                                "MATCH (a)-[l:T*3]->(a) WHERE all(i IN range(0, size(l) - 2) WHERE l[i].at < l[i + 1].at) RETURN count(*)",
                                "MATCH p = (a)-[:T*3]->(a) WITH [t IN relationships(p) | t.at] AS times WHERE times[0] < times[1] < times[2] RETURN count(*)"),
                        List.of(
                                "MATCH (a)-[:T]->(b)-[:T]->(c) MATCH (c)-[:T]->(a) RETURN count(DISTINCT a)",
                                "MATCH (a)-[:T]->(b)-[:T]->(c) WHERE (c)-[:T]->(a) RETURN count(DISTINCT a)",
                                "MATCH (a)-[:T]->(b) WHERE a <> b WITH DISTINCT a, b MATCH (b)-[:T]->()-[:T]->(a) RETURN count(DISTINCT a)",
                                "MATCH (a)-[:T]->(b)-[:T]->(c) MATCH (c)-[:T]->(d) WHERE a = d RETURN count(DISTINCT a)",
                                "MATCH (a)-[:T]->(b)-[:T]->(c) MATCH (c)-[:T]->(d) WHERE a.id = d.id RETURN count(DISTINCT a)",
                                "MATCH (a)-[:T]->(b) WHERE a <> b AND EXISTS { (b)-[:T]->()-[:T]->(a) } RETURN count(DISTINCT a)"),
                        List.of(
                                "MATCH ({flagged: true})-[:T*]->(b) RETURN count(DISTINCT b)",
                                "MATCH (a)-[:T*1..]->(b) WITH a, b WHERE a.flagged WITH DISTINCT b RETURN count(*)"),
                        List.of(
                                "MATCH ({flagged: true})-[:T*1..2]-(b) RETURN count(DISTINCT b)",
                                "MATCH (b)-[:T*..2]-(a) WHERE a.flagged WITH DISTINCT b RETURN count(*)"),
                        List.of(
                                "MATCH (m {shop: true}) RETURN m.id, COUNT { MATCH (m)<-[:T]-(a {flagged: true}) RETURN DISTINCT a }, COUNT { MATCH (m)<-[:T]-(b) RETURN DISTINCT b }",
                                "MATCH (m {shop: true}) OPTIONAL MATCH (m)<-[:T]-(a {flagged: true}) OPTIONAL MATCH (m)<-[:T]-(b) RETURN m.id, count(DISTINCT a), count(DISTINCT b)"),
                        List.of(
                                "MATCH ()-[t:T]->(m {kind: 'shop'})<-[u:T]-() WHERE t.at < u.at AND u.at - t.at < 20 RETURN count(*)",
                                "MATCH ()-[t:T]->(m {kind: 'shop'})<-[u:T]-() WHERE t.at < u.at AND (u.at - t.at) / 10 < 2 RETURN count(*)",
                                "MATCH ()-[t:T]->(m {kind: 'shop'})<-[u:T]-() WHERE t.at < u.at AND datetime({epochMillis: u.at}) < datetime({epochMillis: t.at}) + duration('PT0.02S') RETURN count(*)"),
                        List.of(
                                "MATCH ()-[t:T]->(m {kind: 'shop'})<-[u:T]-() WHERE t.at / 10 = u.at / 10 RETURN count(*)"),
                        List.of(
                                "CALL algo.components(['T']) YIELD size RETURN size, count(*)",
                                "MATCH (a)-[:T*0..]-(b) WITH a, count(DISTINCT b) AS size RETURN size, count(*)"),
                        List.of(
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual MATCH ()-[u:T]->(m) WHERE u.amount > 1.9 * usual RETURN m.id, count(*)",
                                "MATCH ()-[u:T]->(m {shop: true}) MATCH ()-[t:T]->(m) WITH u, m, avg(t.amount) AS usual WHERE u.amount > 1.9 * usual RETURN m.id, count(*)",
                                "MATCH (m) WHERE m.shop CALL (m) { MATCH (m)<-[t:T]-() RETURN avg(t.amount) AS usual } MATCH (m)<-[u:T]-() WHERE 1.9 * usual < u.amount RETURN m.id, count(*)",
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual, collect(t) AS l UNWIND l AS u WITH * WHERE u.amount > 1.9 * usual RETURN m.id, count(*)"),
                        List.of(
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual MATCH ()-[u:T]->(m) WHERE u.amount > 1.95 * usual RETURN sum(u.amount)",
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual, collect({paid: t.amount}) AS l UNWIND l AS x WITH * WHERE x.paid > 1.95 * usual RETURN sum(x.paid)"),
                        List.of(
                                "MATCH ({flagged: true})-[:T]->(m {kind: 'shop'})<-[t:T]-() RETURN m.id, sum(t.amount), avg(t.amount)"),
                        List.of(
                                "MATCH ({flagged: true})-[:T]->(m {kind: 'shop'})<-[t:T]-() RETURN m.id, max(t.amount)"),
                        List.of(
                                "MATCH ()-[t:T]->(m {kind: 'shop'}) WITH m, max(t.at) AS latest RETURN m.id, latest",
                                "MATCH ()-[t:T]->(m {kind: 'shop'}) WHERE NOT EXISTS { (m)<-[u:T]-() WHERE u.at > t.at } RETURN m.id, t.at"),
                        List.of(
                                "MATCH (a {flagged: true}) WHERE NOT (a)-[:T]->()<-[:T]-() RETURN count(*)",
                                "MATCH (a {flagged: true}) OPTIONAL MATCH (a)-[:T]->()<-[:T]-(b) WITH a, b WHERE b IS NULL RETURN count(*)"),
                        List.of(
                                "MATCH p = ({flagged: true})-[:T*]->(b) WITH b, min(length(p)) AS hops RETURN hops, count(*)"),
                        List.of(
                                "MATCH (a {flagged: true})-[:T*]->(b) WHERE a <> b RETURN count(DISTINCT b)",
                                "MATCH (a {flagged: true})-[:T*]->(b) WHERE a.id <> b.id RETURN count(DISTINCT b)"),
                        List.of(
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual MATCH ()-[u:T]->(m) WHERE u.amount > usual RETURN m.id, count(*)",
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual MATCH ()-[u:T]->(m) WHERE (u.amount - usual) / usual > 0 RETURN m.id, count(*)",
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual RETURN m.id, COUNT { ()-[u:T]->(m) WHERE u.amount > usual }",
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual MATCH ()-[u:T]->(m) RETURN m.id, sum(CASE WHEN u.amount > usual THEN 1 ELSE 0 END)"),
                        List.of(
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, avg(t.amount) AS usual MATCH ()-[u:T]->(m) WHERE abs(u.amount - usual) < 200 RETURN m.id, round(usual), count(*)"),
                        List.of(
                                "MATCH ()-[t:T]->() WITH max(t.at) AS latest MATCH (a)-[u:T]->() WHERE latest - u.at < 500 RETURN a.flagged, count(*)"),
                        List.of(
                                "CALL algo.components(['T']) YIELD node, size WHERE size > 2 RETURN node.flagged, count(*)"),
                        List.of("MATCH (a {flagged: true})-[:T*]->(b) RETURN b.flagged, max(a.risk)"),
                        List.of(
                                "MATCH (m) WITH m, COUNT { (m)<-[:T]-() } AS n WHERE n < 20 MATCH (a {flagged: true})-[:T]->(m)<-[:T]-(b) RETURN a.id, count(DISTINCT b)",
                                "MATCH (a {flagged: true})-[:T]->(m)<-[:T]-(b) WHERE size([(m)<-[:T]-() | 1]) < 20 RETURN a.id, count(DISTINCT b)"),
                        List.of(
                                "MATCH p = ({flagged: true})-[:T*1..2]-(b) WHERE all(n IN nodes(p)[..-1] WHERE COUNT { (n)--() } < 20) RETURN count(DISTINCT b)",
                                "MATCH ({flagged: true}) ((n)-[:T]-() WHERE COUNT { (n)--() } < 20){1,2} (b) RETURN count(DISTINCT b)",
                                "MATCH (h) WHERE COUNT { (h)--() } >= 20 WITH collect(h) AS hubs MATCH p = ({flagged: true})-[:T*1..2]-(b) WHERE none(n IN nodes(p)[..-1] WHERE n IN hubs) RETURN count(DISTINCT b)"),
                        List.of(
                                "MATCH (a {flagged: true})-[:T]-(m)-[:T]-(n)-[:T]-(b) WHERE COUNT { (m)--() } < 20 AND COUNT { (n)--() } < 20 RETURN count(*)",
                                "MATCH p = (a {flagged: true})-[:T]-()-[:T]-()-[:T]-(b) WHERE none(n IN nodes(p)[1..-1] WHERE COUNT { (n)--() } >= 20) RETURN count(*)"),
                        List.of(
                                "MATCH p = (a)-[l:T*0..]-(b) WHERE all(t IN l WHERE t.amount > 300) AND all(n IN nodes(p) WHERE n.risk < 95) WITH a, count(DISTINCT b) AS size RETURN size, count(*)"),
                        List.of(
                                "MATCH ({flagged: true})-[l:T*]->(b) WHERE all(i IN range(0, size(l) - 2) WHERE l[i].at < l[i + 1].at) RETURN count(DISTINCT b)"),
                        List.of(
                                "MATCH ({flagged: true})-[l:T*1..4]->(b) WHERE all(i IN range(1, size(l) - 1) WHERE l[i - 1].at <= l[i].at) RETURN count(DISTINCT b)"),
                        List.of(
                                "MATCH (a {flagged: true})-[:T*1..3]->(b) WHERE a <> b RETURN count(DISTINCT b)",
                                "MATCH p = ({flagged: true})-[:T*1..3]->(b) WHERE all(n IN nodes(p) WHERE single(m IN nodes(p) WHERE m = n)) RETURN count(DISTINCT b)"),
                        List.of(
                                "MATCH ()-[t:T]->(m)<-[u:T]-() WHERE t.amount > 995 OR u.amount < 3 RETURN count(DISTINCT m)"),
                        List.of(
                                "MATCH (m) OPTIONAL MATCH (m)<-[i:T]-() OPTIONAL MATCH (m)-[o:T]-() RETURN m.id, sum(i.amount), max(o.at)"),
                        List.of(
                                "MATCH (a)-[:T]->(b) WHERE a.risk > 50 OR b.risk > 50 RETURN count(*)",
                                "MATCH (f) WHERE f.risk > 50 WITH collect(f.id) AS l MATCH (a)-[:T]->(b) WHERE a.id IN l OR b.id IN l RETURN count(*)",
                                "MATCH (f) WHERE f.risk > 50 WITH collect(f) AS l MATCH (a)-[:T]->(b) RETURN count(CASE WHEN a IN l OR b IN l THEN 1 END)"),
                        List.of(
                                "MATCH (a)-[:T]->(m) WHERE COUNT { (m)<-[:T]-() } > 50 RETURN count(DISTINCT a)",
                                "MATCH (a)-[:T]->(m) WITH a, COUNT { (m)<-[:T]-() } AS n WITH a, n > 50 AS busy WHERE busy RETURN count(DISTINCT a)"),
                        List.of(
                                "MATCH (a)-[:T]->(m {kind: 'shop'}) RETURN m.id, COUNT { (m)<-[:T]-() }, count(DISTINCT a)"),
                        List.of(
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, sum(t.amount) AS total MATCH (a)-[:T]->(m) RETURN m.id, total, count(DISTINCT a)",
                                "MATCH ()-[t:T]->(m {shop: true}) WITH m, m.id AS name, sum(t.amount) AS total ORDER BY total LIMIT 1000 MATCH (a)-[:T]->(m) WHERE total > 0 RETURN name, total, count(DISTINCT a)",
                                "MATCH (a)-[t:T]->(m {shop: true}) WITH m, sum(t.amount) AS total, collect(a) AS l UNWIND l AS b RETURN m.id, total, count(DISTINCT b)"),
                        List.of("MATCH (a)-[t:T]->(b) WHERE t.amount > 900 AND (a)-[:T*]-(b) RETURN count(*)"),
                        List.of(
                                "MATCH ({flagged: true})-[:T*2..]->(b) RETURN count(DISTINCT b)",
                                "MATCH ({flagged: true})-[:T*]->()-[:T]->(b) RETURN count(DISTINCT b)",
                                "MATCH ({flagged: true})-[:T]->()-[:T*]->(b) RETURN count(DISTINCT b)"),
                        List.of(
                                "MATCH p = ({flagged: true})-[:T*]->(b) WHERE none(n IN nodes(p)[1..-1] WHERE n.risk > 90) RETURN count(DISTINCT b)"),
                        List.of(
                                "MATCH (a)-[:T]->(m {shop: true}) WITH m, collect(DISTINCT a) AS l RETURN m.id, size(l)",
                                "MATCH (m {shop: true})<-[:T]-(a) RETURN m.id, count(DISTINCT a)")),
                LongStream.range(0, Long.getLong("cliffSeeds", 25))
                        .mapToObj(seed -> RandomQuestions.phrasings(new Dice(seed))));
    }

    @ParameterizedTest
    @MethodSource("questions")
    void workFollowsTheChangeHoweverTheQuestionIsPut(List<String> phrasings) {
        Run first = run(phrasings.get(0), LARGE_HISTORY);
        double onSmallGraph = run(phrasings.get(0), SMALL_HISTORY).rowsForEachChange();
        assertThat(first.rowsForEachChange())
                .as(phrasings.get(0))
                .isLessThanOrEqualTo(Math.max(FEW_ROWS, MOST_GROWTH * onSmallGraph));
        for (String phrasing : phrasings.subList(1, phrasings.size())) {
            Run other = run(phrasing, LARGE_HISTORY);
            assertThat(other.answer()).as(phrasing).isEqualTo(first.answer());
            assertThat(other.rowsForEachChange())
                    .as(phrasing)
                    .isLessThanOrEqualTo(Math.max(FEW_ROWS, MOST_BETWEEN_PHRASINGS * first.rowsForEachChange()));
        }
    }

    private static Run run(String query, List<TestGraph> history) {
        PlanOptions options = new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1, true);
        SummedAnswer answer = new SummedAnswer();
        SimulatedJob job = SimulatedJob.plain(
                Planner.plan(List.of(new NamedQuery("query", query)), SkewedGraph.SCHEMA, options), 1, answer);
        job.change(Snapshots.INITIAL, new TestGraph(SkewedGraph.SCHEMA), history.get(0));
        job.closeThrough(Snapshots.INITIAL);
        long loading = job.rowsEmitted();
        for (int step = 1; step <= STEPS; step++) {
            job.change(step, history.get(step - 1), history.get(step));
            job.closeThrough(step);
        }
        return new Run((double) (job.rowsEmitted() - loading) / (STEPS * SkewedGraph.CHANGES_IN_A_STEP), answer.rows);
    }

    private static List<TestGraph> history(int accounts) {
        SkewedGraph graph = new SkewedGraph(accounts);
        List<TestGraph> history = new ArrayList<>(List.of(graph.snapshot()));
        while (history.size() <= STEPS) {
            graph.step();
            history.add(graph.snapshot());
        }
        return history;
    }
}
