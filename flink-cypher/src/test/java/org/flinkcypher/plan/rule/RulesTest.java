package org.flinkcypher.plan.rule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.plan.rows.Tables;
import org.flinkcypher.semantics.Binder;
import org.flinkcypher.testing.TypedGraphs;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each rule by itself, on a query that it rewrites and on a like one that it must leave. */
class RulesTest {
    private static final String CHAIN = "MATCH (a)-[:R]->(b) ";
    private static final String TIMES = "MATCH (a)-[l*]->(b) WHERE reduce(last = 0, x IN [t IN l | t.at] | CASE WHEN ";

    private static final String USUAL = "MATCH ()-[r]->() WITH avg(r.v) AS usual MATCH (a)-[s]->() ";
    private static final String SIZES = "MATCH (a) CALL (a) { MATCH (a)-->() RETURN count(*) AS n } ";

    private static final Tables TABLES = new Tables(TypedGraphs.SCHEMA);

    static Stream<Arguments> clauseRules() {
        return Stream.of(
                rule(
                        new FilterBeforeUnrelatedClause(),
                        CHAIN + "WITH b, count(*) AS n WHERE b.v = 1 RETURN n",
                        CHAIN + "WITH b, count(*) AS n WHERE n = 1 RETURN n"),
                rule(
                        new FilterBeforeUnrelatedClause(),
                        "MATCH (a) UNWIND a.l AS x WITH * WHERE a.v > 1 RETURN x",
                        "MATCH (a) UNWIND a.l AS x WITH * WHERE 1 / a.v > 1 RETURN x"),
                rule(
                        new FilterIntoMatch(),
                        CHAIN + "WITH b.v AS v WHERE v > 1 RETURN v",
                        "OPTIONAL " + CHAIN + "WITH b.v AS v WHERE v > 1 RETURN v"),
                rule(
                        new CountRepetitionsByLength(),
                        "MATCH ANY (a)-[l]->+(b) RETURN size(l)",
                        "MATCH ANY (a)-[l]->+()-->(b) RETURN size(l)"),
                rule(
                        new ProjectAfterLimit(),
                        CHAIN + "RETURN b.v ORDER BY a.t LIMIT 3",
                        CHAIN + "RETURN b.v AS v ORDER BY v LIMIT 3"),
                rule(new DropUnreadValue(), CHAIN + "WITH b, a.v AS v RETURN b", CHAIN + "WITH b, a.v AS v RETURN v"),
                rule(
                        new MergeMatches(),
                        CHAIN + "MATCH (b)-[:R]->(c) RETURN c",
                        CHAIN + "OPTIONAL MATCH (b)-[:R]->(c) RETURN c"),
                rule(
                        new AggregateOncePerNode(),
                        CHAIN + "MATCH (b)<-[r]-() RETURN a, b, avg(r.v)",
                        CHAIN + "MATCH (b)<-[r]-() RETURN a, b, sum(r.v)"),
                rule(
                        new NamePathParts(),
                        "MATCH p = (a)-[*]->(b) RETURN relationships(p)",
                        "MATCH p = (a)-[*]->(b)-->(c) RETURN relationships(p)"),
                rule(new SplitByLength(), "MATCH (a)-[*2..3]->(a) RETURN a", "MATCH (a)-[*2..3]->(b) RETURN a"),
                rule(
                        new SplitByLength(),
                        "MATCH (a)-[*1..3]->(b) RETURN count(*)",
                        "MATCH (a)-[*1..3]->(b) RETURN count(DISTINCT b)"),
                rule(
                        new SplitByLength(),
                        "MATCH (a)-[l*1..3]->(b) WHERE a.v > 0 RETURN sum(b.v)",
                        "MATCH (a)-[l*1..3]->(b) WHERE all(r IN l WHERE r.v > 0) RETURN sum(b.v)"),
                rule(new UnrollFixedLength(), "MATCH (a)-[*3]->(b) RETURN b", "MATCH (a)-[*2..3]->(b) RETURN b"),
                rule(
                        new PruneByReduce(),
                        TIMES + "0 <= last < x THEN x ELSE -1 END) <> -1 RETURN b",
                        TIMES + "last < x THEN x ELSE -1 END) <> -1 RETURN b"),
                rule(
                        new UnwindCollected(),
                        CHAIN + "WITH a, collect(b) AS l UNWIND l AS x RETURN x",
                        CHAIN + "WITH a, collect(b) AS l UNWIND l AS x RETURN x, l"),
                rule(
                        new ShrinkCollected(),
                        CHAIN + "WITH a, collect(b) AS l RETURN size(l), l[0]",
                        CHAIN + "WITH a, collect(b) AS l RETURN size(l), l[size(l) / 2]"),
                rule(
                        new ShrinkCollected(),
                        CHAIN + "WITH a, collect(size(b.name)) AS l RETURN reduce(s = 0, x IN l | s + x)",
                        CHAIN + "WITH a, collect(size(b.name)) AS l RETURN reduce(s = 0, x IN l | s * x)"),
                rule(
                        new ShrinkCollected(),
                        CHAIN + "WITH a, collect(b) AS l RETURN any(x IN l WHERE x.v > 1)",
                        CHAIN + "WITH a, collect(b) AS l RETURN single(x IN l WHERE x.v > 1)"),
                rule(
                        new FilterCollectedRows(),
                        "MATCH (a)-[r]->() WITH a, avg(r.v) AS usual, collect(r) AS l RETURN [x IN l WHERE x.v > usual | x.t]",
                        "MATCH (a)-[r]->() WITH a, avg(r.v) AS usual, collect(r) AS l RETURN [x IN l WHERE x.v > 1 | x.t + usual]"),
                rule(
                        new AggregateBeforeCarrying(),
                        "MATCH ()-[r]->() WITH sum(r.v) AS total MATCH (a)-[s]->() RETURN a, total, sum(s.v)",
                        "MATCH ()-[r]->() WITH sum(r.v) AS total MATCH (a)-[s]->() RETURN a, sum(s.v / total)"),
                rule(
                        new AggregateBeforeCarrying(),
                        "MATCH (m) WITH m, COUNT { (m)<--() } AS n MATCH (a)-->(m) RETURN m, n, a, count(*)",
                        "MATCH (m)-->() WITH m, COUNT { (m)<--() } AS n MATCH (a)-->(m) RETURN m, n, a, count(*)"),
                rule(
                        new FilterIntoCall(),
                        SIZES + "WITH * WHERE n > 2 RETURN a",
                        SIZES + "WITH * WHERE n > a.v RETURN a"),
                rule(new TestBeforeJoining(), SIZES + "RETURN a, n > 2", SIZES + "RETURN a, n > 2, n"),
                rule(
                        new TestBeforeJoining(),
                        USUAL + "RETURN usual > 2, count(*)",
                        USUAL + "RETURN usual > s.v, count(*)"),
                rule(
                        new CountBeforeComparing(),
                        USUAL + "WHERE COUNT { (a)-->() } > usual RETURN a",
                        USUAL + "WHERE COUNT { (a)-[t]->() WHERE t.v > usual } > 1 RETURN a"),
                rule(
                        new AggregateInTwoSteps(),
                        USUAL + "RETURN round(usual), count(*)",
                        USUAL + "RETURN round(usual), avg(s.v)"),
                rule(
                        new BoundCollected(),
                        CHAIN + "WITH a, collect(b) AS l WHERE size(l) < 9 RETURN l",
                        CHAIN + "WITH a, collect(b) AS l WHERE size(l) > 9 RETURN l"),
                rule(new CallAfterAggregate(), SIZES + "RETURN a, n, count(*)", SIZES + "RETURN a.v, n, count(*)"),
                rule(
                        new BindYieldedNode(),
                        "MATCH (a) CALL algo.components() YIELD node WHERE node = a RETURN a",
                        "MATCH (a) CALL algo.components() YIELD node WHERE node <> a RETURN a"),
                rule(
                        new AggregateInTwoSteps(),
                        USUAL + "RETURN round(usual), sum(size(s.name))",
                        USUAL + "RETURN round(usual), sum(toFloat(s.v))"),
                rule(
                        new SplitByCase(),
                        USUAL + "RETURN sum(CASE WHEN s.v > usual THEN 1 END)",
                        USUAL + "RETURN sum(CASE WHEN s.v > usual THEN usual END)"),
                rule(
                        new SplitByLength(),
                        "MATCH ()-[:R*1..2]->(m)-[:R*1..2]->() RETURN DISTINCT m",
                        "MATCH ()-[:R*1..2]->(m)-[:S*1..2]->() RETURN DISTINCT m"),
                rule(
                        new AggregateByComponent(),
                        "MATCH (a)-[:R*]-(b) WHERE a <> b RETURN a, count(DISTINCT b)",
                        "MATCH (a)-[:R*]-(b) RETURN a, count(DISTINCT b)"),
                rule(
                        new ShortestAmongAll(),
                        "MATCH p = shortestPath((a)-[*]->(b)) RETURN a, min(length(p))",
                        "MATCH p = shortestPath((a)-[*]->(b)) RETURN a, max(length(p))"),
                rule(
                        new SplitByLength(),
                        "MATCH (a)-[l*2..3]->(b) WHERE l[0].v > 1 RETURN b",
                        "MATCH (a)-[l*2..3]->(b) WHERE size(l) > 2 RETURN b"),
                rule(
                        new BoundLength(),
                        "MATCH p = (a)-[*]->(b) WHERE length(p) < 4 RETURN b",
                        "MATCH p = (a)-[*]->(b)-->() WHERE length(p) < 4 RETURN b"),
                rule(
                        new PruneBySum(),
                        "MATCH (a)-[l*]->(b) WHERE all(t IN l WHERE t.v > 0) AND reduce(s = 0, t IN l | s + t.v) < 9 RETURN b",
                        "MATCH (a)-[l*]->(b) WHERE all(t IN l WHERE t.v > -1) AND reduce(s = 0, t IN l | s + t.v) < 9 RETURN b"),
                rule(
                        new WalkBesideHop(),
                        "MATCH (a)-[:R*]->(b)-[:R]->(c) RETURN DISTINCT c",
                        "MATCH (a)-[:R*]->(b)<-[:R]-(c) RETURN DISTINCT c"),
                rule(
                        new EquateNodes(),
                        "MATCH (a)-->(b)-->(c) WHERE a = c RETURN b",
                        "MATCH (a)-->(b) OPTIONAL MATCH (b)-->(c) WHERE a = c RETURN b"),
                rule(
                        new AggregateEachBranch(),
                        "MATCH (a)-->(m)-->(b) RETURN m, count(DISTINCT a), count(DISTINCT b)",
                        "MATCH (a)-->(m)-->(b) WHERE a.v < b.v RETURN m, count(DISTINCT a), count(DISTINCT b)"),
                rule(
                        new AggregateByComponent(),
                        "MATCH (a)-[:R*0..]-(b) RETURN a.v, count(DISTINCT b)",
                        "MATCH (a)-[:R*0..]->(b) RETURN a.v, count(DISTINCT b)"),
                rule(
                        new AggregateEachBranch(),
                        "MATCH (m) OPTIONAL MATCH (m)<-[i]-() OPTIONAL MATCH (m)-[o]->() RETURN m, sum(i.v), sum(o.v)",
                        "MATCH (m) OPTIONAL MATCH (m)<-[i]-() OPTIONAL MATCH (m)-[o]->() RETURN m, count(i), count(o)"),
                rule(
                        new DistributeOverHops(),
                        "MATCH p = (a)-->()-[*]->(b) WHERE all(n IN nodes(p) WHERE n.v > 0) RETURN b",
                        "MATCH p = (a)-->()-[*]->(b) WHERE all(n IN nodes(p) WHERE n.v > 0) RETURN p"),
                rule(
                        new EndsOfSimplePaths(),
                        "MATCH p = (a)-[*]->(b) WHERE NOT apoc.coll.containsDuplicates(nodes(p)) RETURN DISTINCT b",
                        "MATCH p = (a)-[*]->(b) WHERE NOT apoc.coll.containsDuplicates(nodes(p)) RETURN b"),
                rule(
                        new AggregateByComponent(),
                        "MATCH (a)-[l:R*0..]-(b) WHERE all(r IN l WHERE r.v > 0) RETURN a.v, count(DISTINCT b)",
                        "MATCH (a)-[l:R*0..]-(b) WHERE all(r IN l WHERE r.v > a.v) RETURN a.v, count(DISTINCT b)"),
                rule(
                        new ExemptEnds(),
                        "MATCH p = (a)-[*]->(b) WHERE all(n IN nodes(p) WHERE n = b OR n.v > 0) RETURN DISTINCT b",
                        "MATCH p = (a)-[*2..]->(b) WHERE all(n IN nodes(p) WHERE n = b OR n.v > 0) RETURN DISTINCT b"),
                rule(
                        new InlineAggregated(),
                        "MATCH (a) WITH a.v AS v RETURN min(v)",
                        "MATCH (a) WITH a.v AS v RETURN v, min(v)"),
                rule(
                        new SearchAllForShortest(),
                        "MATCH p = shortestPath((a)-[*]->(b)) WHERE any(n IN nodes(p) WHERE (n)-[:S]->()) RETURN p",
                        "MATCH p = shortestPath((a)-[*]->(b)) WHERE length(p) > 1 RETURN p"));
    }

    static Stream<Arguments> expressionRules() {
        return Stream.of(
                rule(
                        new ShrinkSubqueryList(),
                        "RETURN COLLECT { MATCH (a) RETURN a.v ORDER BY a.t }[0]",
                        "RETURN COLLECT { MATCH (a) RETURN a.v ORDER BY a.t }[-1]"),
                rule(
                        new ShrinkSubqueryList(),
                        "MATCH (a) RETURN size([(a)-->(b) | b.v])",
                        "MATCH (a) RETURN size([(a)-->(b) | 1 / b.v])"),
                rule(new CompareFlag(), "MATCH (a) WHERE NOT a.flagged RETURN a", "MATCH (a) WHERE NOT a.v RETURN a"),
                rule(
                        new ReadThroughComprehension(),
                        "MATCH ()-[l*]->() RETURN [t IN l | t.at][0]",
                        "MATCH ()-[l*]->() RETURN [t IN l WHERE t.v > 0 | t.at][0]"),
                rule(
                        new QuantifyOverPath(),
                        "MATCH ()-[l*]->() RETURN size([t IN l WHERE t.v > 0]) = 0",
                        "MATCH ()-[l*]->() RETURN size([t IN l WHERE t.v > 0]) = 1"),
                rule(
                        new QuantifyOverPath(),
                        "MATCH ()-[l*]->() RETURN reduce(ok = true, t IN l | ok AND t.v > 0)",
                        "MATCH ()-[l*]->() RETURN reduce(ok = true, t IN l | ok XOR t.v > 0)"),
                rule(
                        new QuantifyOverPath(),
                        "MATCH p = ()-[*]->(), (x) RETURN x IN nodes(p)",
                        "MATCH (x) RETURN x.v IN x.l"),
                rule(
                        new SeparateStepTests(),
                        "MATCH p = (a)-[*]->() RETURN all(n IN nodes(p) WHERE n.v > a.v AND (n)-->())",
                        "MATCH p = (a)-[*]->() RETURN all(n IN nodes(p) WHERE n.v > a.v OR (n)-->())"),
                rule(
                        new TrustTypes(),
                        "MATCH ()-[l*]->() RETURN all(t IN l WHERE t.amount / 2 > 1)",
                        "MATCH ()-[l*]->() RETURN all(t IN l WHERE t.amount * 2 > 1)"),
                rule(
                        new UnrollListLiteral(),
                        "MATCH ()-[r]->()-[s]->() RETURN [r, s][1]",
                        "MATCH ()-[r]->()-[s]->() RETURN [r, s][2]"));
    }

    @ParameterizedTest
    @MethodSource
    void clauseRules(Rule rule, String fires, String declines) {
        assertThat(rewrites(List.of(), List.of(rule), fires)).isTrue();
        assertThat(rewrites(List.of(), List.of(rule), declines)).isFalse();
    }

    @ParameterizedTest
    @MethodSource
    void expressionRules(ExpressionRule rule, String fires, String declines) {
        assertThat(rewrites(List.of(rule), List.of(), fires)).isTrue();
        assertThat(rewrites(List.of(rule), List.of(), declines)).isFalse();
    }

    @Test
    void repeatedHopsBecomePatternsWhereTheyAreFewOrTheTablesFixTheirOrder() {
        assertThat(rewritten("MATCH (a) (()-[:R]->()<-[:R]-()){1,2} (b) RETURN b"))
                .noneMatch(Clause.Traversal.class::isInstance);
        assertThat(rewritten("MATCH (a) (()-[:U]->()<-[:U]-())+ (b) RETURN b"))
                .noneMatch(Clause.Traversal.class::isInstance);
        assertThat(rewritten("MATCH (a) (()-[:R]->()<-[:R]-())+ (b) RETURN b"))
                .anyMatch(Clause.Traversal.class::isInstance);
    }

    @Test
    void aSelectorBecomesShortestPathOnlyWhereItsLengthAloneIsRead() {
        assertThat(rewritten("MATCH p = ANY SHORTEST (a)-->*(b) RETURN length(p)"))
                .noneMatch(Clause.Traversal.class::isInstance);
        assertThat(rewritten("MATCH p = ANY SHORTEST (a)-->*(b) RETURN p"))
                .anyMatch(Clause.Traversal.class::isInstance);
    }

    private static List<Clause> rewritten(String text) {
        return rewritten(
                List.of(), List.of(new DropUnreadValue(), new MatchRepeatedHops(), new SelectByLength()), text);
    }

    private static boolean rewrites(List<ExpressionRule> expressionRules, List<Rule> rules, String text) {
        return !rewritten(expressionRules, rules, text).equals(rewritten(List.of(), List.of(), text));
    }

    private static List<Clause> rewritten(List<ExpressionRule> expressionRules, List<Rule> rules, String text) {
        Query bound = Binder.bind(text);
        Variables variables = new Variables(bound.variableCount());
        Query query = new Constants(Map.of(), null, 0L, variables, unused -> null).fill(bound);
        Function<Expression, Type> types = part -> part instanceof Expression.Property property
                ? Map.of("flagged", Type.BOOLEAN, "amount", Type.INTEGER).get(property.key())
                : null;
        return Rules.apply(query, expressionRules, rules, each -> new Surroundings(each, variables, TABLES, types))
                .clauses();
    }

    private static Arguments rule(Object rule, String fires, String declines) {
        return Arguments.of(Named.of(rule.getClass().getSimpleName(), rule), fires, declines);
    }
}
