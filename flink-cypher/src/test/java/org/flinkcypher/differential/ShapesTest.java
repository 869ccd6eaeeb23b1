package org.flinkcypher.differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.flinkcypher.testing.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shapes that have operators or rewrites of their own. {@code -DshapeSeeds=N} tries more of each. */
class ShapesTest {
    private static final long SEEDS = Long.getLong("shapeSeeds", 6);

    @Test
    void predicatesThatCloseACycle() {
        check(
                "MATCH «¦p = »(a§)~q~(b)~r~(c§) WHERE (c)~(a) «¦AND ?q¦AND (a)~(c)¦AND NOT (b)~(a)¦AND 6 / r.v > 2» RETURN «count(*)¦a.id, q.v¦DISTINCT b.id¦sum(r.v)¦r»",
                "MATCH (a§)~q~(b§) WHERE EXISTS { (b)~r~(c§)~(a) «¦WHERE ?c¦WHERE r.t > q.t¦WHERE r.t - q.t < 2000» } RETURN «count(*)¦a.id, b.id¦count(DISTINCT a)¦q.id»",
                "MATCH (a§)~q~(b) WITH «DISTINCT a, b¦a, b, sum(q.v) AS s¦a, b, q SKIP 0» «¦OPTIONAL »MATCH (b)~r~(c§)«¦~()»~(a) «¦WHERE ?c¦WHERE r.v > a.v¦WHERE 6 / r.v > b.v» RETURN «count(*)¦a.id, c.id¦DISTINCT r.v»",
                "MATCH (a:A)~q~(b) WITH a, b, sum(q.v) AS s MATCH (b)-[r]->(c)-->()--(a) WHERE r.v > a.v RETURN DISTINCT r.v",
                "MATCH (a)-[q]->(b)-[r]->(c)-[s]->(d)-[u]->(a) WHERE «q¦r¦s».t - «r¦s¦u».t < 1000 RETURN count(*)",
                "MATCH (a§)~q~(b§) WHERE «NOT EXISTS¦1 < COUNT» { (b)~r~(c)~(a) «¦WHERE r.t > q.t¦WHERE ?c» } RETURN q.id",
                "MATCH «¦p = »(a§)«~(b)~(c)~¦~*2..3~¦~»(d§) WHERE «a = d¦d = a AND ?d» «¦MATCH (d)~()» RETURN «a.id, d.id¦count(*)¦d»",
                "MATCH (a)~q~(b)~r~(c) WHERE q.t <= r.t AND «(r.t - q.t) / 1000 <= 1¦q.t / 1500 = r.t / 1500¦abs(r.t - q.t) / 500.0 < 2¦datetime({epochMillis: r.t}) < datetime({epochMillis: q.t}) + duration('PT2S')» RETURN q.id, r.id",
                "MATCH p = (a)~(b)~(c) WITH * WHERE EXISTS { (c)~()~(a) } RETURN «p¦length(p), count(*)»");
    }

    @Test
    void openCyclesThatAreCounted() {
        check(
                "MATCH (a§)~q~(b)~r~(c§) WHERE NOT «(a)~(c)¦(c)~(a)¦(a)~()~(c)¦EXISTS { (a)~s~(c) WHERE s.t > q.t }» «¦¦AND a <> c¦AND ?b¦AND NOT (b)~(a)¦AND (c)~(b)» RETURN «count(*)¦b.id, count(*)¦sum(r.v), count(q)¦sum(6 / b.v)¦max(r.v), count(*)¦a.id, collect(c.id)¦count(*), count(DISTINCT c)»");
    }

    @Test
    void hubsThatAreReadAfterTheirMatches() {
        check(
                "MATCH «¦p = »(m {s: 'a'})~q~(a§)«~¦~*1..2~¦~()~»(n «{s: 'b'}¦{s: 'a'}¦»)«¦¦~(m)» «¦WHERE m.v > 0¦WHERE m.v <= n.v¦WHERE m.m > 0 AND ?a¦WHERE m.v > 0 OR ?q» RETURN «m.v, n.v, count(*)¦m.id, count(q)¦DISTINCT m.m¦max(m.v), sum(n.v)¦m, avg(m.v)¦sum(6 / m.v)»");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            275589 => MATCH (m {s: 'a'})-[q:R]-(a)-[:R|S]-()<-[]-(n {s: 'b'}) WHERE m.v <= n.v RETURN sum(6 / m.v)
            2601005 => MATCH (a)--(b)<--(c)--(d) WHERE a.t > c.t RETURN a.id, b.id, c.id
            3102005 => MATCH (a)-[:R|S]->(b)-[:S]->(c)-[:S]->(d)-[:R|S]-(a) WHERE a.t < c.t RETURN a.id, b.id, c.id
            """)
    void distantNodesThatAreCompared(long seed, String query) {
        Faults.requireNone(Stream.of(Scenario.random(seed, query).orElseThrow()));
    }

    @Test
    void cyclesAtEarlierNodes() {
        checkFewer(
                "MATCH (a§) «WITH a ORDER BY a.id LIMIT 2 MATCH¦WITH a, count(*) AS n WHERE a.v = 1 OPTIONAL MATCH» (a)«~(b)~(c)~¦~(b)~(c)~()~¦~*2..3~»(«a¦a¦d») «¦WHERE ?a» RETURN a.id, count(*)",
                "MATCH (a {s: 'a'}) RETURN a.id, «COUNT¦EXISTS» { (a)~(b)~(c)«¦~()»~(a) «¦WHERE a.t < c.t¦WHERE b.v < a.v» }");
    }

    @Test
    void nodesOfWhichAFewDoForAll() {
        check(
                "MATCH «¦p = »(a§)«~¦~¦~()~¦~*1..2~»(m§)~r~(b§)«¦¦~(c)¦~(c)~(b)» WHERE «a <> b¦a.id <> b.id¦a.v <> b.v¦a.s <> b.s¦a.v <> b.id¦a <> b AND a <> m¦a.id <> b.id AND a.id <> m.v» «¦¦AND ?a¦AND ?m¦AND 6 / b.v > 2» RETURN «DISTINCT b.id¦b.id, count(DISTINCT m)¦max(r.v), min(m.v)¦DISTINCT m»",
                "MATCH (b§) «WHERE EXISTS {¦WHERE NOT EXISTS {» (b)~(m)«~¦~()~»(a§) WHERE «a <> b¦a.id <> b.id¦a.v <> b.v» } RETURN b.id",
                "MATCH (b§) OPTIONAL MATCH (b)~(m)~(a§) WHERE «a <> b¦a.s <> b.s» RETURN «DISTINCT b.id, m.id¦b.id, count(DISTINCT m)¦DISTINCT b.id, a IS NULL¦b.id, count(DISTINCT a)»");
    }

    @Test
    void lengthsThatAreReadAfterALaterHop() {
        check(
                "MATCH p = (a§)-[l:R«*¦*1..2¦*0..2»]->(b)« MATCH (b)¦, (b)¦»«-[:S*]->¦<-[:S*0..]-¦-[:S*1..3]->¦-[:S]->»(c) «¦WHERE a <> c¦WHERE a.id <> c.id¦WHERE c.v < length(p)¦WHERE c.v < size(l)» RETURN «c.id, min(length(p))¦max(length(p))¦DISTINCT c.id, length(p)¦DISTINCT c.id¦c.id, max(a.v), min(size(l))»");
    }

    @Test
    void shortPathsThatAreCounted() {
        checkFewer(
                "«¦MATCH (a:A) WITH a »MATCH «¦p = »(a§)«~l*1..2~¦~l*1..3~¦~l*2..3~»(b§)«¦¦~(c)» «¦WHERE ?b¦WHERE a <> b¦WHERE 6 / b.v > 2» RETURN «¦a.id,¦b.s,¦size(l),¦l[0].v,¦b,» «count(*)¦sum(b.v)¦count(l), max(a.v)»",
                "MATCH p = (a§)~*1..3~(b§) RETURN «length(p), count(*)¦avg(length(p))¦p, count(*)»",
                "MATCH (a§) «¦OPTIONAL MATCH (a)~(b)» RETURN a.id, COUNT { (a)«~*1..2~¦~*2..3~»(«§¦b») }");
    }

    @Test
    void nearestOtherStarts() {
        check(
                "MATCH p = (a§)«~l*~¦~l*0..~¦~l*..17~¦~l*..3~»(b§) WHERE «a <> b¦a.id <> b.id¦a.v <> b.v¦a.m <> b.m AND a <> b¦a.v <> b.m AND a <> b» «¦¦AND all(r IN l WHERE ?r)¦AND all(n IN nodes(p)[1..-1] WHERE n.v > 0)» RETURN «b.id¦b.v», min(length(p))",
                "MATCH p = shortestPath((a§)«~*~¦~*..3~»(b§)) WHERE a <> b AND «a.id <> b.id¦a.v <> b.v¦a.m <> b.m» RETURN b.id, min(length(p))");
    }

    @Test
    void valuesThatCloseACycle() {
        check(
                "MATCH «¦p = »(a§)~q~(b)~(«c)~(¦»d§) WHERE a.«id = d.id¦v = d.v¦m = d.v» «¦AND ?d¦AND a <> d¦AND 6 / q.v > 2» RETURN «count(*)¦a.id, d.id¦DISTINCT b.id¦sum(q.v)»");
    }

    @Test
    void nodesAndValuesThatMustDiffer() {
        check(
                "«¦MATCH (a:A) »MATCH (a§)~q~(b)~(c§)«¦¦~(d)» WHERE «a <> c¦a.id <> c.id¦a.v <> c.v¦c.m <> a.m¦a.s <> c.s¦a.v <> c.m¦a <> c AND a.v <> c.v» «¦AND ?a¦AND 6 / b.v > 2» RETURN «count(*)¦b.id, count(*)¦sum(q.v)¦DISTINCT c.id»",
                "MATCH (a§)~q~(b)~r~(c§) WHERE «q.v = r.v¦q.m = r.v¦a.m = c.m¦r.v = a.v¦q.v = b.v» RETURN «count(*)¦q.id, r.id¦DISTINCT b.id»",
                "MATCH (a§)«~l*~¦~l*0..~¦~l*1..3~¦~l*2..3~»(b§)«¦¦-[:S]->(c)» WHERE «a.id <> b.id¦b.v <> a.v¦a.m <> b.m¦a.s <> b.s¦a.v <> b.m» «¦¦AND all(r IN l WHERE ?r)¦AND all(r IN l WHERE 6 / r.v > 2)» RETURN «DISTINCT b.id¦b.v, count(DISTINCT b)¦b.id, min(size(l))»",
                "MATCH (b§) WHERE «¦NOT »EXISTS { (b)«~*~¦~*1..3~»(a§) WHERE «a.id <> b.id¦a.m <> b.m¦?a» } RETURN b.id",
                "MATCH (a§)-[l«:R¦:R|S¦»*]-(b§) «¦WHERE ?a¦WHERE ?b¦WHERE all(r IN l WHERE ?r)» RETURN DISTINCT «b.id¦b.id¦a.v, b.id¦a.id»",
                "MATCH (a§)-[«:R¦:R|S¦»*«¦0..»]-(b§) WHERE «a <> b¦a.id <> b.id¦b.s <> a.s¦a.v <> b.v¦a.m <> b.m» «¦AND ?b» WITH a, count(DISTINCT b) AS n RETURN «a.id, n¦n, count(*)»");
    }

    @Test
    void formulasOverAChangingAggregate() {
        String test =
                "«q.v > n¦q.v - n >= 0¦(q.v - n) / d > 0.5¦abs(q.v - n) < d¦q.v / n > 1¦q.v < n OR q.v > d¦q.v > 0.5 * n AND q.v <= 2 * n¦NOT q.m * d < n¦n - q.m < 1 AND 6 / d > 1»";
        check(
                "MATCH (m§)~r~() WITH m, «avg¦max¦sum»(r.v) AS n, «stDev¦count¦min»(r.v) AS d MATCH (m)~q~(a) WHERE "
                        + test + " RETURN «m.id, count(*)¦q.id¦q.id, n¦DISTINCT a.id»",
                "MATCH ()~r~() WITH «avg¦max»(r.v) AS n, «stDev¦min»(r.v) AS d MATCH (m§)~q~(a) WHERE " + test
                        + " RETURN «m.id, count(*)¦sum(q.v)»",
                "MATCH (m§)~r~() WITH m, «avg¦max»(r.v) AS n, count(*) AS d RETURN m.id, «COUNT¦EXISTS» { (m)~q~() WHERE "
                        + test + " }",
                "MATCH (m§)~r~() WITH m, «avg¦max»(r.v) AS n, count(*) AS d OPTIONAL MATCH (m)~q~() WHERE " + test
                        + " RETURN m.id, count(q)",
                "MATCH (m§)~q~() «¦OPTIONAL »CALL («m¦m, q») { MATCH (m)~r~() RETURN «avg¦max»(r.v) AS n, count(*) AS d } WITH * WHERE "
                        + test + " RETURN «m.id, count(*)¦q.id, d»",
                "MATCH (m§)~r~() WITH m, «avg¦max»(r.v) AS n, count(*) AS d MATCH (m)~q~() RETURN m.id, «¦count(*), »«sum¦count¦max»(CASE WHEN "
                        + test + " THEN «1¦q.v¦n» «¦ELSE 0» END)",
                "MATCH (m§) WITH m, COUNT { (m)~() } AS n MATCH (m)~(a) WITH m, n, a, count(*) AS k WHERE k * 2 > n RETURN m.id, «count(*)¦a.id, n»",
                "MATCH (m§) OPTIONAL CALL (m) { MATCH (m)~() RETURN «1¦count(*)» AS n } MATCH (a§) RETURN m.id, a.id, COUNT { (a)~q~() WHERE q.v >= n }");
    }

    @Test
    void aggregatesThatJoinManyRows() {
        check(
                "CALL algo.components(«['R']¦») YIELD node, size «¦WHERE size > 1¦WITH * WHERE size < 4 AND ?node» «¦MATCH (node)~q~()» RETURN «node.id¦size > 2, count(*)¦size, count(*)¦sum(CASE WHEN size = 1 THEN 1 WHEN size IS NULL THEN 2 END)»",
                "MATCH (a§) «¦OPTIONAL »CALL (a) { MATCH (a)~r~(b) RETURN «¦b, »«max¦count»(r.v) AS n «¦ORDER BY n LIMIT 1» } WITH a, «n¦n IS NULL AS n» «¦WHERE n > 1¦WHERE n IS NULL» RETURN a.id, «n¦n < 3»",
                "MATCH (m§)~r~() WITH «m, ¦m.v AS w, ¦»«avg¦count»(r.v) AS n «¦OPTIONAL »MATCH (m)~q~(a) «¦WHERE q.v > n¦WHERE n > 1» RETURN «m.v¦m.id¦a.s», «n¦n > 1¦round(n)¦q.v > n¦n + m.id» AS k, «count(*)¦sum(q.v)¦max(a.v), count(q)¦count(CASE WHEN q.v >= n THEN 1 END)»",
                "MATCH (m§)~r~() WITH «m, ¦»avg(r.v) AS n MATCH «¦(m)~»(a§) «WHERE¦WHERE ?a AND¦WITH *, COUNT { (a)~() } AS d WHERE d >= n OR¦WITH *, COUNT { (a)~() } AS d WHERE d <= n AND» «COUNT { (a)~() } > n¦COUNT { (a)~q~() WHERE ?q } - n < 1¦?a» RETURN «a.id¦count(*)¦a.v, n»");
    }

    @Test
    void groupsThatCarryChangingValues() {
        check(
                "CALL algo.components(«['R']¦») YIELD node, component, size «¦WHERE size > 1¦WHERE ?node» «¦MATCH (node)~()» RETURN «component, ¦»size, «count(*)¦max(node.v)¦node.v, count(DISTINCT node)»",
                "MATCH (a§)~(b) CALL (b) { MATCH (b)~r~() «RETURN max(r.v) AS n¦WITH b, count(*) AS n WHERE n > 1 RETURN n¦RETURN r.v AS n» } «¦WITH * WHERE ?a» RETURN «b, n¦b.id, n¦id(b), n + 1¦a, b, n», count(*)",
                "MATCH (m) CALL (m) { MATCH (m)~r~() WHERE r.v > 0 WITH m, count(*) AS n RETURN n } MATCH (m)-[q:R]->() RETURN m, n, sum(6 / q.v)",
                "MATCH (a§) OPTIONAL MATCH (a)~(b) CALL algo.components(['R']) YIELD node, size WHERE «node = a¦b = node» «¦AND size > 1» RETURN a.id, node.id, size",
                "MATCH (a§)~r~(b) WITH a, r, b ORDER BY r.id, b.id WITH a, collect(«¦DISTINCT »«b.id¦r.v») AS l, count(«*¦r.v¦DISTINCT r.v») AS n WHERE «size(l) < 2¦n <= 1¦2 >= size(l) > 0¦n = 2¦size(l) = 0» RETURN a.id, l, n",
                "MATCH (a§)~r~(m) RETURN «m.id, m.v¦m.id, m.m¦m {.id, .s}¦m.id + m.v, m.v > 1¦m.id % 2, 6 / m.v», «¦a.v, »«count(DISTINCT a)¦max(r.v)¦min(m.v), sum(r.v)»");
    }

    @Test
    void extremesOfTheStartsOfWalks() {
        check(
                "«¦MATCH (a:A) WITH a »MATCH (a§)«~l*~¦~l*0..~¦~l*1..3~¦~l*0..2~¦~l*2..3~»(b§)«¦¦-[:S]->(c)» «¦WHERE ?a¦WHERE a <> b¦WHERE all(r IN l WHERE ?r)¦WHERE a.v > b.v» RETURN «b.id¦b.v¦1», «max¦min»(a.«v¦v¦id¦m¦s»)«¦¦, min(size(l))¦, count(DISTINCT b)¦, min(a.v) AS least»");
    }

    @Test
    void twoRangesOfOneType() {
        checkFewer(
                "MATCH «¦p = »(a§)~l*1..2~(b)«~*1..2~¦~*2..3~»(c§) «¦WHERE ?a¦WHERE all(r IN l WHERE ?r)» RETURN «count(*)¦DISTINCT b.id¦size(l), count(DISTINCT c)»");
    }

    @Test
    void sumsAndExtremesBetweenHops() {
        check(
                "MATCH (a§)~q~(b)~r~(c§)«¦¦~(d)¦ MATCH (b)~(d)» «¦¦WHERE ?a¦WHERE ?r¦WHERE 6 / b.v > 2¦WHERE (b)~(:A)» RETURN «¦a.id,¦b.v,» «sum¦avg»(«r.v¦r.m¦c.v¦c.t»)«¦, count(*)¦, sum(q.v)¦, sum(r.t)¦, max(r.v)¦, count(r.v)¦, count(DISTINCT a)»",
                "MATCH (a§) «¦OPTIONAL »MATCH (a)~q~(b)~r~(c§) «¦¦WHERE ?c¦WHERE ?r¦WHERE q.v < r.v» RETURN «¦a.id,¦b.v,» «min¦max»(«r.v¦r.m¦c.v¦c.m¦c.s»)«¦¦, max(q.m)¦, min(r.v) AS n¦, count(DISTINCT b)»",
                "MATCH (a§)~q~(b)~r~(c) WHERE «q.v¦q.m¦a.m¦a.v» «<¦<=¦>¦>=» «r.v¦r.m¦c.m¦6 / r.v» «¦AND q.t < r.t» RETURN DISTINCT «b.id¦c.id¦r.id¦a.id»",
                "MATCH ()~q~(b§) WHERE «¦NOT »EXISTS { (b)~r~(§) WHERE r.«t¦v¦m» «>¦<=» q.«t¦m» } RETURN q.id",
                "MATCH ()~q~(m§) WITH «m,¦m,¦m.v AS k, m,¦» «sum¦count»(q.v) AS total «¦WHERE total > 1» «¦OPTIONAL »MATCH (m)~r~(a) «¦WHERE ?a» RETURN «m,¦m, a.v,¦m.id,¦» total, «sum(r.v)¦count(DISTINCT a)¦collect(r.t)»");
    }

    @Test
    void matchesThatAreOnlyCountedOrMissed() {
        check(
                "MATCH (a§) OPTIONAL MATCH (a)~q~(b)~(c§) «¦WHERE ?c» «WITH a, c WHERE c IS NULL RETURN a.id¦RETURN a.id, count(c), count(q)¦WITH a, b, q WHERE q IS NOT NULL RETURN DISTINCT a.id, b.v¦RETURN c IS NULL, count(*)»",
                "MATCH (a§) OPTIONAL MATCH p = (a)«~l*~¦~l*1..2~»(c) «RETURN p IS NULL,¦WITH * WHERE l IS NULL RETURN» min(«length(p)¦size(l)»)");
    }

    @Test
    void pathsOfWhichLittleIsRead() {
        check(
                "MATCH p = (a§)«~l*~¦~l*0..~¦~l*1..3~¦~l*2..4~»(b§) «¦WHERE a <> b¦WHERE a = b¦WHERE all(r IN l WHERE ?r)¦WHERE all(n IN nodes(p) WHERE ?n)» RETURN «¦a.id,¦b.id,¦a.id, b.id,» min(«length(p)¦size(l)»)«¦, count(DISTINCT b)»",
                "«¦MATCH (a:A), (b) »MATCH p = «shortestPath¦allShortestPaths»((a§)«~*~¦~*0..~¦~*..3~»(b§)) WHERE a <> b RETURN «¦a.id,¦b.v,» min(length(p))",
                "MATCH p = (a§)«~*~¦~*0..~¦~*1..3~¦~*2..~»(b«§¦ {id: 1}») WHERE «all¦none»(n IN nodes(p)[1..«-1¦length(p)¦size(nodes(p)) - 1»] WHERE «?n¦n.v > 0¦n:A») «¦AND a <> b» RETURN «DISTINCT b.id¦DISTINCT a.id, b.id¦a.id, count(*)¦b.id, min(length(p))»",
                "MATCH p = «shortestPath¦allShortestPaths»((a§)«~*~¦~*..3~»(b§)) WHERE a <> b AND «all¦none»(n IN nodes(p)[1..-1] WHERE «n.v > 0¦n:A») RETURN a.id, b.id, length(p)",
                "MATCH (a§), (b) WHERE a <> b MATCH p = allShortestPaths((a)«~l*~¦~l*..2~»(b)), («a¦b»)~s~(c) RETURN a.id, c.id, «length(p)¦s IN l»",
                "«¦MATCH (a:A) OPTIONAL »MATCH p = (a§)«~l*~¦~l*0..~¦~l*1..4~»(b) WHERE «length(p) <= 2¦size(l) < 3 AND size(l) > 0¦length(p) = 2¦size(l) >= 2¦NOT any(r IN l WHERE r.v = 1)¦size([r IN l WHERE r.m > 1]) = «0¦size(l)»¦size([n IN nodes(p) WHERE n.v = 1]) = 0¦reduce(ok = true, r IN l | ok AND r.v > 0)¦all(r IN l WHERE r.v >= 0) AND reduce(s = 0, r IN l | s + r.v) < 4¦l[0].v > 0¦last(l).t - head(l).t < 2000» RETURN «a.id, b.id¦DISTINCT b.id¦length(p), count(*)»",
                "MATCH «(a§)-[l«:R¦»*«¦0..»]->(b)-[q«:R¦»]->(«c§¦a»)¦(c§)<-[q:R]-(a)<-[l*«¦0..»]-(«b§¦c»)¦(a§)-[l:R*2..]->(«c¦a»)-[q:S]-()» «¦¦WHERE all(r IN l WHERE ?r)¦WHERE ?q¦WHERE a.v > 0» RETURN «DISTINCT q.id¦DISTINCT a.id, q.id¦count(DISTINCT a)¦count(DISTINCT q)»",
                "MATCH p = (a§)-[l*]->(b) WHERE all(r IN l WHERE true) RETURN DISTINCT a.id, b.id",
                "MATCH (a§)«~*~¦~*0..~¦~*1..3~¦~*1..4~»(b§) WHERE a <> b «¦AND ?a» RETURN «DISTINCT b.id¦count(DISTINCT b)¦DISTINCT a.id»",
                "MATCH p = shortestPath((a§)~*~(b§)) WHERE a <> b RETURN «a.id, b.id, ¦»COUNT { MATCH (c) WHERE c.v < length(p) } AS n«¦, count(*)»");
    }

    @Test
    void branchesThatAreAggregatedApart() {
        check(
                "MATCH (a§)~q~(m§)~r~(b) «¦WHERE ?a¦WHERE a <> b» RETURN «m.id,¦m,¦m.m,¦» «count(DISTINCT a)¦min(q.v)», «count(DISTINCT b.v)¦max(b.m)¦collect(DISTINCT r)»«¦, max(m.v)»",
                "MATCH (m§) OPTIONAL MATCH (m)~q~(a§) «¦WHERE ?a» OPTIONAL MATCH (m)~r~(b) «¦WHERE 6 / r.v > 2» WITH «m,¦m.v AS k,¦» collect(DISTINCT a) AS l, count(DISTINCT «b¦r») AS n RETURN «size(l)¦l», n");
    }

    @Test
    void listsThatAreOnlyTestedOrUnwound() {
        check(
                "MATCH (a§)~r~(b) «¦WHERE ?r» WITH «a,¦a, b,¦» «avg(r.v) AS usual,¦max(b.v) AS usual,» collect(«r¦b») AS l «¦WHERE usual > 1» UNWIND l AS x «¦WITH * WHERE x.v >= usual¦MATCH (y)~() WHERE y.v = x.v» RETURN «x.id, usual¦count(*)¦x»",
                "MATCH (a§) «¦OPTIONAL »MATCH (a)~r~(b) «¦WITH * ORDER BY r.id» WITH «a,¦b,¦» «avg¦max»(r.v) AS usual, collect(«r¦b¦{v: r.v, id: r.id}») AS l «RETURN size([x IN l WHERE x.v > usual])¦RETURN [x IN l WHERE x.v = usual | x.id]¦UNWIND l AS x WITH * WHERE x.v «< 6 / usual¦= usual¦>= usual AND ?x» RETURN x.id¦UNWIND l AS x UNWIND l AS y RETURN x.id, y.id»",
                "MATCH (a§)~r~(b) WITH * ORDER BY r.id WITH a, collect(«b.v¦r.id¦DISTINCT b.id») AS l RETURN a.id, «last(l)¦l[-2]¦l[-2..]¦l[-3..-1]¦l[-2..1]¦l[1..-1]»«¦, l[0]¦, size(l)»",
                "MATCH (a§)~r~(b)«¦~(c)» WITH «a,¦» «¦count(*) AS n,» collect(«r.v¦b.m¦DISTINCT b.v») AS l UNWIND l AS x RETURN count(x), count(*)",
                "MATCH (a§) OPTIONAL MATCH (a)~(b) WITH a, collect(«¦DISTINCT »b) AS l RETURN a.id, «any¦all¦none¦single»(x IN l WHERE «?x¦x.v > a.v¦x.v IS NULL»)«¦, size(l)»",
                "MATCH (a§)~(b) WITH a, collect(«¦DISTINCT »b.«v¦m») AS l WHERE «any¦all¦none»(x IN l WHERE x > 1) RETURN a.id");
    }

    @Test
    void countsFromDegrees() {
        check(
                "MATCH (a§)~(b§)~(c§) «¦WHERE ?a¦WHERE ?b AND ?c» RETURN «¦¦a.v,¦b.v,¦c.id,» count(«*¦a¦c»)",
                "MATCH (a§)~q~(b)~r~(c§)~(d§) «¦¦WHERE ?q¦WHERE ?r AND ?d» RETURN «¦¦a.v,¦b.id,¦r.v,» count(*)",
                "MATCH (a)~(b§), (b)~(c), (b)~(d§) «¦WHERE ?c» RETURN «¦b.v,¦d.v,» count(*)",
                "MATCH (a§)~(b) MATCH (b)~(c§) «¦MATCH (c)~(d)» RETURN «¦a.v,» count(*)",
                "MATCH (a)~q~(b§) OPTIONAL MATCH (b§)~r~(c§) «¦WHERE ?b¦WHERE ?c¦WHERE ?r¦WHERE a <> c¦WHERE ?q»"
                        + " RETURN «¦¦a.v,¦b.v,» count(«*¦a¦c¦r¦c.v»)«¦, count(r) AS n¦, count(*) AS n, sum(a.v)»",
                "MATCH (a)~(b)~(c) WHERE «a <> c¦a.v < c.v¦a.v = c.v» RETURN «¦b.id,» count(«*¦DISTINCT c¦DISTINCT a»)",
                "MATCH (a)~(b)~(c) RETURN «sum(a.v)¦avg(b.v)¦collect(a.v)¦min(a.v)¦a.v¦DISTINCT b.v»",
                "MATCH (a§) RETURN a.id, COUNT { (a§)~(b§)«¦~(§)¦~(a)¦~()~()» «¦WHERE ?b¦WHERE ?a» }");
    }

    @Test
    void outerHops() {
        check(
                "MATCH (a§) OPTIONAL MATCH (a§)~r~(b§) «¦WHERE ?a¦WHERE ?b¦WHERE a.v < b.v¦WHERE (b)~()» RETURN a.id, r.v, b.v",
                "MATCH (a)~(b) OPTIONAL MATCH (b)~r~(«a¦b¦c») WITH * WHERE «r IS NULL¦?r¦?a» RETURN a.id, b.id, r.id",
                "MATCH (a) OPTIONAL MATCH (a)~(b§) OPTIONAL MATCH (b)~(c§)«¦~(d)¦~(a)» RETURN a.id, b.id, «c.id¦count(c)»");
    }

    @Test
    void patternPredicates() {
        check(
                "MATCH (a)~(b) WHERE «¦NOT »(a§)~(§)~(b§) RETURN «count(*)¦a.id, b.id»",
                "MATCH (a§), (b) WHERE «¦NOT »(a)~«¦(§)~»(b§) RETURN a.id, b.id",
                "MATCH (a)~(b) WHERE «¦NOT »(b)~(«a¦b¦§») «¦OR ?a¦XOR (a)~(§)» RETURN a.id, b.id",
                "MATCH (a§) WHERE «¦NOT »(a)~(§)~(§)«¦~(§)¦~(a)¦~()~()» RETURN a.id",
                "MATCH (a§), (b) WHERE «¦NOT »«(a)~(§)~()~(b)¦()~(a)~(b)¦()~(a)~()¦(a)~(b)~(a)» RETURN a.id, b.id",
                "MATCH (a) OPTIONAL MATCH (a)~(b:A) RETURN a.id, b.id, EXISTS { (b)~r~(x)~(«a¦§») WHERE «?x¦?r¦x.v = a.v» }");
    }

    @Test
    void cycles() {
        check(
                "MATCH (a§)~(b§)~(c§)~(a) «¦WHERE a.id < b.id AND a.id < c.id¦WHERE ?b» RETURN «a.id, b.id, c.id¦count(*)»",
                "MATCH (a)~q~(b)~r~(c)~(d§)~(a) «¦WHERE q.t < r.t¦WHERE ?d» RETURN a.v, c.id, r.v",
                "MATCH (a)~q~(b)~r~(a)«¦, (b)~(c§)¦, (a)~(a)» RETURN q.id, r.id",
                "MATCH (a)~(b)~(c)~(a), «(c)~(d)¦(a)~(c)¦(d:A)» RETURN a.id, count(*)");
    }

    @Test
    void limitsBeforeAHub() {
        check(
                "MATCH (a§)~q~(m)~r~(b§) «¦WHERE ?m¦WHERE ?r¦WHERE a <> b¦WHERE 6 / m.v > 1¦WHERE (b)~()» WITH «r.v¦b.v¦r.v + q.v¦6 / r.v» AS x, q, r, «m.s¦a.v» AS y"
                        + " ORDER BY «x¦y¦q.t»«¦ DESC», «r.id, q.id¦q.id DESC, r.id», x, y «¦SKIP 1» LIMIT «1¦2» RETURN q.id, r.id, x, y",
                "MATCH (a§) CALL (a) { MATCH (a)~(m)~r~(b) RETURN «r.v¦b.v» AS x ORDER BY x«¦ DESC», r.id LIMIT 2 } RETURN a.id, x");
    }

    @Test
    void projectionsAfterACutoff() {
        check(
                "MATCH (a«§¦ {id: 1}»)~r~(b§) «¦WHERE ?b» RETURN a.v AS x, b.s, r.id, coalesce(b.v, a.v), b.id"
                        + " ORDER BY «x¦b.v¦b.m¦r.t»«¦ DESC», r.id, b.id, x «¦SKIP 1» LIMIT «1¦3»",
                "MATCH (a§) OPTIONAL MATCH (a)~(b) WITH a, b, b.v AS x, EXISTS { (b)~() } AS y ORDER BY x«¦ DESC», a.id, b.id"
                        + " LIMIT 2 «¦MATCH (a)~(c)» RETURN a.s, b«¦.t», x, y",
                "MATCH (a)~(b)~(c) WITH b, count(*) AS n RETURN b.id, b.v, n ORDER BY n DESC, b.id LIMIT 2");
    }

    @Test
    void collectedLists() {
        check(
                "MATCH (a§)~(b) WITH a, collect(«¦DISTINCT »b) AS l RETURN a.id, size(«l¦[x IN l WHERE «?x¦(x)~(a)¦(x)~()~(a)»]»)",
                "MATCH (a) OPTIONAL MATCH (a)~(b) WITH «a,¦a.v AS k,¦» collect(«¦DISTINCT »b) AS l UNWIND l AS x «¦MATCH (x)~()» RETURN x.id",
                "MATCH (a)~(b) WITH «a,¦a,¦a.v AS a,» collect(«b.v¦b.m¦DISTINCT b.m») AS l «¦WITH * SKIP 0» MATCH (c) WHERE «¦NOT »c.«v¦m» IN l RETURN c.id, size(l)",
                "MATCH (a§) OPTIONAL MATCH (a)~(b) WITH a, collect(b) AS l «¦OPTIONAL »MATCH (a)~(c) «¦WITH * »WHERE «¦NOT »c IN l «¦AND COUNT { (c)~(d) WHERE d IN l } > 0» RETURN a.id, c.id",
                "MATCH (a§) «¦OPTIONAL »CALL (a) { MATCH (a)~(b) RETURN «b.v AS k,¦» collect(b) AS l } MATCH (c) WHERE «¦NOT »c IN l RETURN a.id, c.id",
                "MATCH (a§)~(b) WITH «a,¦» collect(«¦DISTINCT »b) AS l MATCH (c)~(d) WHERE «¦NOT »d IN l RETURN c.id, count(*)",
                "MATCH (a)~(b) WITH a, b ORDER BY b.id WITH a, collect(b) «¦+ [null]» AS l"
                        + " RETURN a.id, reduce(t = 0, y IN [x IN l WHERE «¦NOT »(x)~(§) | coalesce(x.id, 7)] | t * 3 % 1009 + y)",
                "MATCH (a)~(b) WITH a, collect(b) AS l RETURN a.id, «any¦all¦none¦single»(x IN l WHERE (x)~(«a¦§») «¦OR x.v > 1»)");
    }

    @Test
    void variableLengths() {
        check(
                "MATCH (a§)«~*~¦~*0..~¦~*2..~¦~*3..~¦~*1..3~¦~*2..3~»(«b§¦a¦b») RETURN «DISTINCT a.id¦a.id, count(*)»",
                "MATCH (a§)«~*~¦~*0..~¦~*2..~¦~*..2~»(b§) RETURN «DISTINCT a.id, b.id¦a.id, count(DISTINCT b)¦max(b.v)»",
                "MATCH (a)~q~(b)«~l*~¦~l*0..2~¦~l*2..~»(c)«¦~(d)¦~*..2~(d)¦~*~(a)» «¦WHERE all(r IN l WHERE ?r)» RETURN «DISTINCT ¦»q.id, c.id",
                "MATCH (a), (b) WHERE «¦NOT »(a)«~*~¦~*2..~¦~*0..2~»(b§) RETURN a.id, b.id",
                "MATCH (a§)-[l«:R¦:R|S¦»*«1..2¦1..3¦1..4¦0..3¦2..4»]-«¦¦>»(b§) WHERE «true¦?a¦a.id < 3¦all(r IN l WHERE ?r)» RETURN «DISTINCT b.id¦count(DISTINCT b)»",
                "MATCH p = (a)«~l*~¦~l*2..4~¦~l*0..3~»(«a¦b») WHERE «all(i IN range(0, size(l) - 2) WHERE l[i].t < l[i + 1].t)"
                        + "¦all(i IN range(1, size(l) - 1) WHERE l[i - 1].t <= l[i].t)¦none(n IN nodes(p) WHERE n.v = 1)"
                        + "¦all(r IN l WHERE r.v >= a.v)¦length(p) < 3¦size(l) <= 2» RETURN «p¦l¦a.id, length(p)¦[n IN nodes(p) | n.v]»",
                "MATCH (a§), (b) WHERE a <> b «¦OPTIONAL »MATCH p = «shortestPath¦allShortestPaths»((a)«~l*~¦~l*0..~¦~l*..2~»(b))"
                        + " «¦¦WHERE all(r IN l WHERE ?r)¦WHERE all(n IN nodes(p) WHERE ?n)¦WHERE size(l) > 1¦WHERE ?b»"
                        + " RETURN a.id, b.id, length(p)",
                "MATCH p = «shortestPath¦allShortestPaths»((a§)«~*~¦~*0..~¦~*..3~»(b§)) WHERE a <> b RETURN a.id, b.id, length(p)",
                "MATCH p = «shortestPath¦allShortestPaths»((a§)«~l*~¦~l*..4~¦~l*0..3~»(b§)) WHERE a <> b AND «length(p) > 1"
                        + "¦any(n IN nodes(p) WHERE n:B)¦l[0].v = b.v¦all(i IN range(0, size(l) - 2) WHERE l[i].t < l[i + 1].t)"
                        + "¦size(l) % 2 = 0 AND all(r IN l WHERE ?r)» RETURN a.id, b.id, length(p)",
                "MATCH (a)~l*1..2~(b) WITH l MATCH (c)«~l*~¦~l*2~»(d) RETURN c.id, d.id");
    }

    @Test
    void quantifiedPatterns() {
        checkFewer(
                "MATCH «¦p = »(a§) ((x§)~r~(y§) «¦WHERE x.v <= y.v¦WHERE ?r AND ?x¦WHERE r.v <> a.v¦WHERE y.v < b.v¦WHERE 6 / (x.v + 1) > 1¦WHERE (y)~()¦WHERE (y)~(a)»)«+¦*¦{1,3}¦{2}» (b§) RETURN «DISTINCT a.id, b.id¦a.id, [n IN y | n.id]¦b.id, count(*)¦x[0].id, size(r)»",
                "MATCH p = (a«§¦ {id: 1}»)«¦~q~(c)» ((x)~r~(m§)~s~(«y¦x») «¦WHERE r.t <= s.t¦WHERE s.v >= a.v¦WHERE 6 / (m.v + 1) > x.v¦WHERE r.t < timestamp()»)«+¦*¦{1,2}» («b§¦a¦b {id: 2}»)«¦~()¦, (a)~(d)» RETURN «p¦a.id, [n IN m | n.id]¦DISTINCT a.id¦s»",
                "MATCH (a§) «¦OPTIONAL »MATCH (a) (()~r~(y)«¦~()»)«+¦{1,3}¦{0,4}» (b) WHERE «allReduce(sum = 0, e IN r | sum + e.v, sum < 4)¦allReduce(t = a.t, n IN y | CASE WHEN n.t >= t THEN n.t END, t IS NOT NULL)¦all(i IN range(0, size(r) - 2) WHERE r[i].t < r[i + 1].t)¦none(n IN y WHERE n:B)¦size(r) < 3» RETURN a.id, b.id, size(r)",
                "MATCH «REPEATABLE ELEMENTS¦p = ACYCLIC» (a§)~r~«¦{1,2}¦{0,3}»(b)~(«a¦c»)«¦, (b)~(d)» RETURN a.id, «r¦count(*)»");
    }

    @Test
    void shortRepetitionsAsPatterns() {
        check(
                "MATCH «¦ACYCLIC ¦REPEATABLE ELEMENTS »(a§)«¦~q~(m§)» ((x«¦:A»)~r~(y§)«¦~(z)» «¦WHERE ?r¦WHERE y.v >= a.v¦WHERE x <> y¦WHERE 6 / r.v > 1»)«{0,2}¦{1,2}¦{2}» «(b§)¦(a)»«¦~{0,1}()» RETURN «a.id, count(*)¦DISTINCT a.v¦count(*)»",
                "MATCH (b§) «¦OPTIONAL »MATCH «¦ACYCLIC »(a§)~q~(m) (()~()~()){0,2} (b) «¦WHERE m.v < a.v» RETURN b.id, «m.id, q.v¦count(DISTINCT a)»",
                "MATCH ACYCLIC (a§)~r~«+¦*¦{1,3}¦{2,}»(«b§¦a») RETURN «DISTINCT a.id¦count(*)¦a.id, max(size(r))»",
                "MATCH ACYCLIC (a§) (()~r~() WHERE ?r)«+¦*» (b§) RETURN a.id, count(DISTINCT b)");
    }

    @Test
    void selectors() {
        checkFewer(
                "MATCH p = «ALL SHORTEST¦SHORTEST 2 GROUPS» (a«§¦ {id: 1}»)«~+¦~*¦~{2,}¦~{1,3}¦~*~»«¦(m§)~*¦(m)~»(«b§¦a¦b {id: 2}») RETURN «p¦a.id, count(*)»",
                "MATCH (a§), (b) «¦OPTIONAL »MATCH p = «ANY SHORTEST¦SHORTEST 3¦ALL SHORTEST» (a) ((x)~r~(y§)«¦¦~()» «¦WHERE ?r¦WHERE r.v >= a.v¦WHERE x.v <= y.v¦WHERE (y)~()¦WHERE (y)~(a)»)«+¦*¦{2,4}» («b¦b¦c») RETURN a.id, b.id, length(p)",
                "MATCH «ALL SHORTEST¦SHORTEST 2¦SHORTEST 2 GROUPS» (p = (a§)~r~«+¦{1,3}»(m)~*(b) WHERE «length(p) % 2 = 0¦all(e IN r WHERE ?e)¦m.v < b.v¦(m)~(:A)») RETURN a.id, b.id, length(p)");
    }

    @Test
    void composedQueries() {
        check(
                "MATCH (a§)~(b) RETURN a, b.v AS v NEXT «RETURN count(*) AS n UNION ALL RETURN sum(v) AS n¦MATCH (a)~(c) RETURN c.v AS n UNION RETURN v AS n¦WHEN v > 1 THEN MATCH (a)~(c) RETURN count(*) AS n WHEN (a)~(:A) THEN RETURN 6 / (v + 1) AS n¦LET n = v + a.v FILTER n > 1 RETURN n» «¦NEXT RETURN n, count(*) AS m»",
                "MATCH (a§) «¦OPTIONAL »CALL (a) { WHEN ?a THEN { MATCH (a)~(b) RETURN b UNION RETURN a AS b } «¦ELSE MATCH (b:B) RETURN b» } RETURN a.id, b.id",
                "MATCH (a) UNWIND ['A', 'B'] AS l MATCH (a)-[r:«$any(['R', l])¦!$(l)»]-(b:«$(l)¦A&!$(l)») RETURN l, r.id, b.id",
                "CALL db.«labels¦propertyKeys¦relationshipTypes»()");
    }

    @Test
    void clockConditions() {
        check(
                "MATCH (a§) WHERE a.t + 1500 «<¦<=¦>¦>=» timestamp() «AND¦OR» NOT (a)~() RETURN a.id",
                "MATCH (a) «¦OPTIONAL »MATCH (a)~r~(b) WHERE r.t > timestamp() - «1000¦2500» «¦AND r.t <= timestamp()» RETURN a.id, count(b)",
                "MATCH (a) WHERE a.t IS NOT NULL AND datetime({epochMillis: a.t}) «<¦>=» datetime() «+¦-» duration('PT1.5S') RETURN a.id",
                "MATCH (a) RETURN a.id, COUNT { (a)~r~() WHERE timestamp() - r.t «<¦>=» 2000 }, a.t < timestamp()");
    }

    @Test
    void rareForms() throws IOException {
        Faults.requireNone(Files.readAllLines(Path.of("src/test/resources/rare-forms.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .flatMap(template -> Templates.scenarios(template, SEEDS / 2)));
    }

    @Test
    void integersAndFloatsThatAreEqual() {
        check(
                "MATCH (a) WHERE a.m IN [1, [1]] RETURN «DISTINCT a.m¦a.m, count(*)¦min(a.m)¦collect(DISTINCT a.m)¦a.id, max(a.m)»",
                "MATCH (a)~r~() WITH «DISTINCT r¦r, count(*) AS n¦DISTINCT [r] AS l UNWIND l AS r» RETURN r.id, r.m");
    }

    @Test
    void relationshipsThatAreKeptApartByConditions() {
        check(
                "MATCH (a§)~q~(b) MATCH (b)~r~(c) MATCH (c)~s~(«d¦a») WHERE «q <> r¦q <> r AND r <> s¦q <> s AND r <> s AND r <> q» RETURN «count(*)¦a.id, count(*)¦DISTINCT b.id»",
                "MATCH (a«¦ {v: 1}»)~q~(b)~r~(c«¦ {v: 1}») MATCH («b¦c»)~s~(d) WHERE «q <> s¦q <> r» RETURN «count(*)¦count(DISTINCT a)¦DISTINCT b.id, d.id¦DISTINCT c.id»");
    }

    @Test
    void conditionsThatImplyDifferentRelationships() {
        check(
                "MATCH (a§)~q~(b)~r~(c)«¦~s~(a)¦~s~(d)» WHERE «a <> c¦a <> b¦b <> c¦a.v < c.v¦a.v > b.v AND b.v > c.v¦q.v < r.v¦q.m > r.m¦q.v < r.t¦q.v <= r.v» «¦AND 6 / b.v > 2» RETURN «count(*)¦a.id, count(*)¦DISTINCT b.id¦q.id, r.id»",
                "MATCH (a)~q~(b)~r~(c)~s~(«a¦d») WHERE q.«v < r.v AND r.v < s.v¦v < r.v AND r.v > s.v¦v < r.v AND r.t < s.t¦m > r.m AND s.m > q.m» RETURN «count(*)¦b.id, count(*)»",
                "MATCH (a§)~q~(b), (c)~r~(d§) WHERE «a <> c¦a <> d¦a <> c AND a <> d¦b <> d AND a.v < d.v» RETURN count(*)",
                "MATCH (a§)~l*1..4~(b) WHERE all(i IN range(1, size(l) - 1) WHERE l[i - 1].«v < l[i].v¦v <= l[i].v¦m > l[i].m¦v < l[i].t») RETURN «size(l), count(*)¦DISTINCT b.id»");
    }

    @Test
    void genericJoins() {
        check(
                "MATCH (a§)~(b)~(c)~(d), (a)~(c), (b)~(d)«¦, (a)~(d)» «¦WHERE ?a¦WHERE b.id < c.id» RETURN «count(*)¦a.id, d.v¦DISTINCT b.v»",
                "MATCH (a)~q~(b)~(d§), (a)~r~(c)~(d) WHERE «b.id < c.id¦?q AND ?r¦a <> d AND ?b» RETURN d.v, count(*)",
                "MATCH (a«¦ {v: 1}»)~(b) MATCH (b)~(c)«¦~()¦~()~()» MATCH (c)~(a) «¦WHERE ?c» RETURN «a.id, c.id¦count(*)»",
                "MATCH (a) WITH a ORDER BY a.id LIMIT 3 «¦OPTIONAL »MATCH (a)~(b)~(c)«¦~()»~(a) RETURN a.id, count(«b¦DISTINCT c»)",
                "MATCH (a§) WHERE «¦NOT »EXISTS { (a)~(b)~(c)«¦~(§)»«¦~(a)» «¦WHERE ?c» } RETURN a.id");
    }

    @Test
    void cliques() {
        check(
                "MATCH (a§)-[:R]->(b)-[:R]«->¦-»(c§), (a)«-¦<-»[:R]-(c) «¦WHERE ?a¦WHERE b.v <= c.v¦WHERE 6 / b.v > 2» RETURN «count(*)¦a.id, c.v¦DISTINCT b.v¦sum(a.v)»",
                "MATCH (a)-[:R]->(b), (a)-[:R]->(c), (a)-[:R]->(d), (b)~(c), (b)-[:R]->(d), (c)-[:R]-(d) RETURN «count(*)¦d.id, count(*)¦DISTINCT a.s»",
                "MATCH p = (a)--(b)--(c)--(a) «¦OPTIONAL MATCH (c)~(d)» RETURN «a.id, count(*)¦length(p)¦p»",
                "MATCH (a)-[q]->(b)-[r]->(c) MATCH (c)-[s]->(a) «¦WHERE q <> s» RETURN «count(*)¦b.v¦sum(s.v)»");
    }

    @Test
    void comparisonsBeforePairsAreBuilt() {
        check(
                "MATCH (a)~q~(b)~r~(c)«¦~s~(a)¦, (a)--(c)» WHERE q.«v¦m¦s¦t» «<¦<=¦>¦>=» r.«v¦m¦s¦t» «¦AND r.v > 0.5¦AND 2 >= r.m¦AND q.s < 'b'» RETURN q.id, r.id",
                "MATCH (a§)«~l*~¦~l*0..~¦~l*2..~»(b«§¦ {id: 1}») WHERE «reduce(n = 0, r IN l | n * 2 + r.v) > 2¦l[0].v < l[-1].v¦6 / l[0].v > 2¦any(r IN l WHERE r.v = 1)» RETURN a.id, «b.id¦l¦count(*)»");
    }

    @Test
    void rangeJoins() {
        check(
                "MATCH (a)~q~(b§)~r~(c) WHERE q.t «<¦<=» r.t AND «r.t < q.t + 1500¦r.t - q.t <= 1000¦q.t > r.t - 2000.5» RETURN «q.id, r.id¦b.id, count(DISTINCT a)»",
                "MATCH (a)~q~(b)~r~(c)~s~(«a¦d») WHERE q.t < r.t < s.t AND s.t - q.t < «2500¦5000» RETURN q.id, s.id",
                "MATCH (a)~q~(b)~r~(c)~s~(d)~u~(a) WHERE q.t <= r.t AND r.t <= s.t AND s.t <= u.t AND u.t <= q.t + 6000 RETURN count(*)",
                "MATCH (a)~q~(b)~r~(c) WHERE abs(«q.v - r.v¦a.v - c.v») «<¦<=» «1¦2» RETURN q.id, r.id",
                "MATCH ()~q~(m§) WITH m, «avg¦max¦sum»(q.«v¦t») AS usual MATCH ()~r~(m) WHERE r.«v¦t¦m» «>¦>=¦<¦<=» «usual¦2 * usual¦usual - 1» RETURN m.id, «count(*)¦r.id¦usual»",
                "MATCH (a)~r~(m) WHERE «r.v¦a.v¦r.m¦r.s» «>¦<=» «m.v¦m.v + 1¦m.m¦m.s» RETURN «a.id¦m.id, count(*)»");
    }

    @Test
    void conditionsThatCanFail() {
        check(
                "MATCH (a)~(b§)~(c§) WHERE 6 / «a.v¦b.v¦(a.v - b.v)» > 2 «¦AND ?c¦AND c.v * 1 > 2» RETURN «a.id, c.id¦count(*)»",
                "MATCH (a§) MATCH (b§ {v: 2 / a.v})«¦~(§)» RETURN a.id, b.id",
                "MATCH (a)~(b)~(c)~(a) WHERE 6 / «a.v¦(b.v - c.v)» > 2 RETURN count(*)",
                "MATCH (a§)«~l*1..3~¦~l*~¦~l*0..~»(b§) WHERE all(r IN l WHERE «6 / r.v > 2¦r.t + 1 > 1000») RETURN «¦DISTINCT »«a.id,¦» b.id",
                "MATCH ()~(m) WITH m, min(m.v) AS low MATCH (m)~r~(§) WHERE r.v > 2 / low RETURN count(*)");
    }

    @Test
    void normalForms() {
        check(
                "MATCH «¦p = »(a§)«~l*2~¦~l*3~¦~l*1..3~¦~l*2..3~»(«a¦a¦b») WHERE «l[0].t <= l[-1].t¦all(i IN range(0, size(l) - 2) WHERE l[i].t < l[i + 1].t)¦any(r IN l WHERE ?r)» RETURN a.id, «l¦l[0].id¦size(l)¦count(*)»",
                "MATCH (a) OPTIONAL MATCH p = (a)~l*2~(b) «¦WHERE l[1].v > 0¦WHERE none(r IN relationships(p) WHERE r.v = 0)» RETURN a.id, «l¦p¦head(l).id»",
                "MATCH p = (a§)«~l*1..4~¦~l*~»(b) WITH l, [r IN relationships(p) | r.t] AS times WHERE «reduce(last = head(times), x IN tail(times) | CASE WHEN 0 <= last < x THEN x ELSE -1 END) <> -1¦reduce(last = 0, x IN times | CASE WHEN last <= x THEN x ELSE null END) IS NOT NULL¦reduce(last = times[0], x IN times[1..] | CASE WHEN last < x THEN x ELSE 9223372036854775807 END) < 9223372036854775807¦reduce(last = 0, x IN times | CASE WHEN last < x THEN x ELSE -1 END) <> -1» RETURN size(l), count(*)",
                "MATCH (a§)~q~(b) WITH a, b, «b.v¦q.v + 1» AS x «¦WHERE x > 1» MATCH (b)~r~(c) «¦WHERE c.v = x» WITH a, c, x WHERE «?a¦x < c.v» RETURN a.id, x, count(*)",
                "MATCH (a)~(b) WITH a, «count(*) AS n¦b, count(*) AS n» WHERE a.v = 1 AND n > 0 OPTIONAL MATCH (a)~(c) WITH * WHERE ?a AND ?c RETURN a.id, n, c.id",
                "MATCH (a§)~(b) WITH a, b ORDER BY b.id WITH a, collect(«b¦DISTINCT b») AS l RETURN a.id, «size(l)¦l[0].id¦head(l).id¦[x IN l[..2] | x.id]», [x IN l WHERE «?x¦x.v > a.v¦x.v * 2 > 1» | x.id]",
                "MATCH (a§)~(b) WITH a, collect(«¦DISTINCT »b.v) AS l RETURN a.id, size(«l¦l[1..3]»), [x IN l WHERE x > 1]",
                "MATCH (a§) OPTIONAL MATCH (a)~(b) WITH a, collect(«¦DISTINCT »b.«v¦m») AS l RETURN a.id, size([x IN l WHERE x «> 1¦IS NULL»])",
                "MATCH (a§) OPTIONAL MATCH (a)~(b) WITH «a,¦» collect(«¦DISTINCT »b.v) AS l RETURN reduce(s = 1, x IN l | «s + x¦x + s¦s + s»)«¦, size(l)»",
                "MATCH (a§) OPTIONAL MATCH (a)~r~(b) WITH a, collect(«b¦r¦DISTINCT b») AS l RETURN a.id, reduce(s = 0, x IN l | s + x.v)«¦, size(l[1..])»");
    }

    @Test
    void reachabilityAndComponents() {
        check(
                "MATCH (a§«¦ {v: 1}»)«~*~¦~*0..~¦~*..17~»(b§) «¦WHERE a <> b» RETURN «DISTINCT b.id¦b.v, count(DISTINCT b)¦DISTINCT a.v, b.id»",
                "MATCH (a§)-[«:R¦:R|S¦»*0..]-(b§) «¦WHERE ?a¦WHERE ?b» WITH «a¦a.v AS k¦a, a.s AS s», count(DISTINCT «b¦b¦b.v») AS n«¦, max(b.t) AS t» RETURN «*¦n, count(*)»",
                "MATCH (a§)-[l«:R¦:R|S¦»*«0..¦»]-(b§) WHERE a <> b «¦AND all(r IN l WHERE ?r)» RETURN DISTINCT «a.id¦a.v», b.id",
                "MATCH (a§), (b) WHERE «¦NOT »(a)-[«:R¦»*0..]-(b) RETURN a.id, b.id",
                "MATCH p = (a§)«~*~¦~*0..~¦~*1..3~»(b) WHERE all(n IN nodes(p) WHERE ?n) RETURN «¦DISTINCT »a.id, b.id",
                "MATCH p = shortestPath((a§)«~l*~¦~l*0..~¦~l*..2~»(b§)) WHERE a <> b «¦AND all(r IN l WHERE ?r)» RETURN a.id, b.id, length(p)");
    }

    @Test
    void hintsChangeNoAnswer() {
        check(
                "MATCH (a§)«~¦~*1..2~»(b§)~r~(c§)«¦~(d)¦~(a)» «USING JOIN ON b¦USING JOIN ON a, c¦USING SCAN c:A¦USING INDEX r:R(v)¦USING INDEX a:A(v) USING SCAN c:B USING JOIN ON b¦USING SCAN a:A USING SCAN b:A» WHERE ?a AND ?r RETURN «a.id, c.id¦count(*)¦DISTINCT c.v»",
                "MATCH (a§) «WITH a, count(*) AS n MATCH¦MATCH¦OPTIONAL MATCH» (a)~(b)~(c§)«¦, (e:B)» «USING JOIN ON a¦USING JOIN ON b¦USING SCAN c:A¦USING INDEX a:A(v)» WHERE ?c RETURN a.id, c.id");
    }

    @Test
    void explicitGroupsAndMapComprehensions() {
        checkFewer(
                "MATCH (a§)~r~(b) RETURN «¦DISTINCT »«a.v AS k, count(*) AS n GROUP BY k, b¦a.v + 1 AS k GROUP BY a.v, r¦1 AS k GROUP BY ()¦a.s AS k, max(b.v) + a.id AS n GROUP BY a»",
                "MATCH (a§) RETURN a.id, «{k: v IN a WHERE k <> 't' | k + 'x': [v]}¦{x IN [a] WHERE ?x | s'{x.id}': COUNT { (x)~() }}»");
    }

    @Test
    void procedures() {
        check(
                "«¦MATCH (a:A) »CALL algo.components(«['R']¦['R', 'S']¦[]¦») YIELD «node, component, size¦*» «¦WHERE size > 1» RETURN «node.id, component, size¦component, count(*)¦size, max(node.v)»",
                "MATCH (a§), (b) «¦OPTIONAL »CALL apoc.algo.dijkstra(a, b, '«R>¦<R|S¦R|S>¦¦>»', «'t'¦'id'», 700) YIELD weight RETURN a.id, b.id, weight");
    }

    private static void check(String... templates) {
        Faults.requireNone(Stream.of(templates).flatMap(template -> Templates.scenarios(template, SEEDS)));
    }

    /** For shapes that the random queries and the recorded cases also cover. */
    private static void checkFewer(String... templates) {
        Faults.requireNone(Stream.of(templates).flatMap(template -> Templates.scenarios(template, SEEDS / 2)));
    }
}
