package org.flinkcypher.differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shapes that have operators or rewrites of their own. {@code -DshapeSeeds=N} tries more of each. */
class ShapesTest {
    private static final long SEEDS = Long.getLong("shapeSeeds", 12);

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

    private static void check(String... templates) {
        Faults.requireNone(Stream.of(templates).flatMap(template -> Templates.scenarios(template, SEEDS)));
    }
}
