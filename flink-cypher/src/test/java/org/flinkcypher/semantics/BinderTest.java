package org.flinkcypher.semantics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            1 < $x <= 3                           => 1 < $x AND $x <= 3
            CASE $x WHEN 1, 2 THEN 'a' WHEN > 5 THEN 'b' WHEN IS NULL THEN 'c' END \
                => CASE WHEN $x = 1 OR $x = 2 THEN 'a' WHEN $x > 5 THEN 'b' WHEN $x IS NULL THEN 'c' ELSE null END
            datetime()                            => datetime({epochMillis: timestamp()})
            date.realtime()                       => date(datetime())
            time({timezone: $zone})               => time.statement($zone)
            -2 ^ 2 ^ 3                            => ((-2) ^ 2) ^ 3
            NOT $a = $b IS NULL                   => NOT ($a = ($b IS NULL))
            ($a)--($b)                            => $a - (-$b)
            $a<-1                                 => $a < (-1)
            0x1F + 0o17 + 1_000 + .5e1            => 31 + 15 + 1000 + 5.0
            'a\\u0041\\'' || "b"                  => "aA'" + 'b'
            1 /* one */ != 2; // done             => 1 <> 2
            """)
    void readsOneFormAsAnother(String written, String meant) {
        assertThat(valueOf(written)).isEqualTo(valueOf(meant));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            MATCH (a {k: 1})-[r WHERE r.w > 2]->(b WHERE b.k = a.k) RETURN a => MATCH (a)-[r]->(b) WHERE a.k = 1 AND r.w > 2 AND b.k = a.k RETURN a
            MATCH (a:A:B)-[:R|:S]->(b IS C) RETURN a                         => MATCH (a:A&B)-[:R|S]->(b:!!C) RETURN a
            MATCH (a) WITH a AS b WITH * RETURN b                            => MATCH (a) RETURN a
            MATCH (a) RETURN [x IN [a] WHERE x:A|B | x:C|D] AS l             => MATCH (a) RETURN [x IN [a] WHERE (x:A|B) | (x:C|D)] AS l
            MATCH (a) RETURN [x IN [a] WHERE x:A | x:C|D] AS l               => MATCH (a) RETURN [x IN [a] WHERE (x:A) | (x:C|D)] AS l
            MATCH (a) RETURN a {.k, a} AS m                                  => MATCH (a) RETURN CASE WHEN a IS NOT NULL THEN {k: a.k, a: a} END AS m
            MATCH (a) RETURN [a IN [a], 1] AS l                              => MATCH (a) RETURN [(a IN [a]), 1] AS l
            """)
    void lowersOneQueryAsAnother(String written, String meant) {
        assertThat(Binder.bind(written).clauses()).isEqualTo(Binder.bind(meant).clauses());
    }

    @Test
    void lowersAProjectionInCyphersOrder() {
        Query query = Binder.bind("MATCH (a) WITH a.x AS k, count(*) + 1 AS c ORDER BY c LIMIT 3 WHERE c > 1 RETURN k");
        assertThat(query.clauses())
                .extracting(clause -> clause.getClass().getSimpleName())
                .containsExactly("Match", "Let", "Aggregate", "Let", "OrderBy", "Slice", "Filter");
    }

    @Test
    void drawsARandomOperandOnce() {
        int[] draws = {0};
        Expressions.walk(valueOf("0 < rand() < 1"), part -> draws[0] += part instanceof Expression.Call ? 1 : 0);
        assertThat(draws[0]).isOne();
    }

    @Test
    void namesColumnsAsWritten() {
        Query query = Binder.bind("""
                \uFEFFMATCH (end:Match)-[order:IN]->(`my node`)\r
                WITH *, end.null AS count\r
                RETURN *, count  +\r
                1, count(*) AS limit ORDER BY limit LIMIT 1;\r
                """);
        assertThat(query.columns())
                .extracting(Query.Column::name)
                .containsExactly("count", "end", "my node", "order", "count  +\n1", "limit");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            WITH collect(a) AS all UNWIND all AS x RETURN x     => NODE
            RETURN [x IN nodes(p) + [b] | x][0]                 => NODE
            RETURN head([(a)-[s]->() | s])                      => RELATIONSHIP
            RETURN CASE WHEN a.x THEN a END                     => NODE
            RETURN CASE WHEN a.x THEN a ELSE r END              => ANY
            RETURN ([a] + a.x)[0]                               => ANY
            RETURN {node: a}.node                               => ANY
            RETURN a.x + $y                                     => STORED
            RETURN sum(1.5)                                     => NUMBER
            RETURN reduce(total = 0, x IN [a] | total + x.k)    => STORED
            RETURN reduce(best = null, x IN [a] | x)            => ANY
            RETURN shortestPath((a)-[*]-(b))                    => PATH
            RETURN a AS x UNION RETURN 1 AS x                   => ANY
            """)
    void infersOnlyWhatIsSure(String rest, Type.Kind kind) {
        Query query = Binder.bind("MATCH p = (a)-[r]->(b) " + rest);
        assertThat(query.columns().get(0).variable().type().kind()).isEqualTo(kind);
    }

    @Test
    void keepsThePositionOfAComparisonRewrittenOverGroupingKeys() {
        Query query = Binder.bind("MATCH (a) WITH a.at AS at, count(*) AS c WHERE a.at < timestamp() RETURN c");
        List<Expression> expressions = Clauses.expressions(query.clauses());
        assertThat(query.positions().get(expressions.get(expressions.size() - 1)))
                .isEqualTo(new Position(1, 53));
    }

    /** The § marks where the error must point. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            MATCH (person) RETURN §persn                              => Did you mean `person`?
            RETURN §tolowr('a')                                       => Did you mean `toLower`?
            RETURN §toLower('a', 'b')                                 => toLower() takes 1 argument, not 2
            RETURN toLower(§1)                                        => toLower() needs a string, not an integer
            RETURN §toLower(DISTINCT 'a')                             => DISTINCT belongs only in an aggregate
            RETURN §017                                               => leave out the leading zero
            §MATCH (n)                                                => A query must end with RETURN
            MATCH (n) WHERE n.x §IS NUL RETURN n                      => A label test needs a node or a relationship
            MATCH (n) RETURN size(§(n)--())                           => COUNT { pattern }
            MATCH (n§:A:B|C) RETURN n                                 => cannot be mixed
            MATCH ()-[§:A:B]->() RETURN 1                             => A relationship has one type
            MATCH ()-[r* §WHERE r.x]->() RETURN 1                     => cannot have a WHERE inside it
            MATCH p = §shortestPath((a)-->()-->(b)) RETURN p          => a pattern of one relationship
            MATCH p = shortestPath((a)-[§*2..]->(b)) RETURN p         => must be 0 or 1
            UNWIND $ids AS n MATCH (§n) RETURN n                      => but the pattern needs a node
            MATCH (a) CALL { RETURN §a AS b } RETURN b                => `a` is not defined
            MATCH (a), (b) CALL (a) { RETURN §b AS c } RETURN c       => `b` is not defined
            MATCH (a) §CALL { WITH a RETURN a } RETURN a              => already declared outside it
            MATCH (a) CALL (a) { WITH §1 AS a RETURN 2 AS b } RETURN b => already declared outside the subquery
            RETURN §COLLECT { MATCH (a)-->(b) RETURN a, b }           => a RETURN of one column
            MATCH (a) RETURN §a.x + count(*)                          => not a grouping key
            MATCH (a) RETURN a LIMIT §COUNT { () }                    => cannot read variables or the graph
            """)
    void refusesByNameAndPlace(String marked, String message) {
        QueryException error = assertThrows(QueryException.class, () -> Binder.bind(marked.replace("§", "")));
        assertThat(error).hasMessageContaining(message);
        assertThat(error.position()).isEqualTo(new Position(1, marked.indexOf('§') + 1));
    }

    private static Expression valueOf(String expression) {
        return ((Clause.Let) Binder.bind("RETURN " + expression).clauses().get(0)).value();
    }
}
