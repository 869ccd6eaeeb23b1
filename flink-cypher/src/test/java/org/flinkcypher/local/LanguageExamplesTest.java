package org.flinkcypher.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.flinkcypher.error.CypherException;
import org.flinkcypher.function.UserFunction;
import org.flinkcypher.testing.TestGraph;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.ValueText;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole queries whose answers no recorded case holds. Neo4j gave those that it can. */
class LanguageExamplesTest {
    private static final Map<String, Object> PARAMETERS = Map.of(
            "day", "2031-03-04", "range", Map.of("to", "2031-03-04T10:00:00Z"), "days", List.of("2031-03-04"), "k", 2L);

    /** Named in this module's test resources. */
    public static final class Twice implements UserFunction {
        @Override
        public String name() {
            return "test.twice";
        }

        @Override
        public int arguments() {
            return 1;
        }

        @Override
        public Object apply(List<Object> arguments) {
            return arguments.get(0) instanceof NodeValue node
                    ? node.properties().size() * 2
                    : 2 * ((Number) arguments.get(0)).intValue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
    UNWIND [1, 1] AS x CALL (x) { RETURN randomUUID() AS id } RETURN count(DISTINCT id) => [[2]]
    MATCH (n) UNWIND [1, 1] AS x WITH COLLECT { RETURN rand() } AS r RETURN count(DISTINCT r) => [[4]]
    UNWIND [1, 2] AS x RETURN -x AS x ORDER BY -x => [[-2], [-1]]
    UNWIND [2, 1] AS x WITH x ORDER BY x CALL (x) { MATCH (n) UNWIND [x] AS y RETURN y } RETURN y => [[1], [1], [2], [2]]
    UNWIND [1, 2] AS x RETURN x NEXT RETURN count(*) AS c UNION ALL RETURN sum(x) AS c => [[2], [3]]
    UNWIND [1, 2] AS x RETURN x NEXT WHEN x > 1 THEN RETURN x ELSE RETURN 5 AS x => [[5], [2]]
    UNWIND [1, 2] AS x FINISH NEXT RETURN 1 AS y => [[1]]
    FOR x IN [1, 2] CALL (x) { FINISH } FILTER WHERE x > 1 RETURN ALL x => [[2]]
    { WHEN true THEN RETURN 1 AS x } UNION { RETURN 2 AS x UNION ALL RETURN 2 AS x } => [[1], [2]]
    LET a = 1, b = a + 1 RETURN b => refused: `a` is not defined
    WITH 1 AS next, 2 AS filter, 3 AS let, 4 AS path, 'a' AS from, 5 AS case, 6 AS all RETURN next + filter + let + path + case + all, trim(from) => [[21, 'a']]
    EXPLAIN RETURN 1 => []
    WITH [1] AS where, 2 AS when RETURN [x IN where WHERE x < when | when], CASE WHEN when > 1 THEN where END => [[[2], [1]]]
    WITH {case: 1, not: 2} AS order RETURN CASE order.case WHEN 1 THEN NOT all(x IN [] WHERE x) END => [[false]]
    CALL db.labels() ORDER BY label DESC LIMIT 1 => [['B']]
    RETURN point.distance({crs: 'cartesian', x: 3, y: 4, z: null}, point({x: 0, y: 0})), count(DISTINCT {a: 1}) => [[5.0, 1]]
    PROFILE CYPHER 25 runtime=slotted MATCH (n:A) USING INDEX n:A(v) RETURN n.v => [[1]]
    MATCH p = SHORTEST $k (a:A)--+(b:B) RETURN length(p) => [[1]]
    MATCH p = SHORTEST 0 (a)--+(b) RETURN p => refused: at least one path
    MATCH ANY (a)--+(b), (b)--(c) RETURN c => refused: the only one of its MATCH
    MATCH REPEATABLE ELEMENTS (a)--+(b) RETURN b => refused: upper bound
    MATCH REPEATABLE ELEMENTS (:A)-[r]-()-[r]-(c) RETURN c.v => [[1]]
    MATCH (a)(b) RETURN a => refused: Two nodes need a relationship
    MATCH (a) WHERE (a)-->+() RETURN a => refused: A quantifier can stand only
    MATCH (a) HELD FOR duration('PT1S') RETURN a => refused: needs a continuous query
    RETURN vector([1], 1, INTEGER) => refused: no VECTOR type
    RETURN 1 IS :: NUMBER => refused: Expected a type
    RETURN [x IN [1, 'a'] WHERE x IS :: INTEGER | FLOAT | x], 'a' IS NOT NFD NORMALIZED, size(normalize('é', NFD)) => [[[1], false, 2]]
    RETURN allReduce(s = 0, x IN [1, null] | s + x, s < 5), allReduce(s = 0, x IN [null, 9] | x, s < 5), allReduce(s = 9, x IN [] | s, false) => [[null, false, true]]
    RETURN coll.flatten([1, [2, [3]], null]), coll.max([1, null]), coll.insert([1], 1, null), coll.distinct([1, 1.0]), replace('aaa', '', 'b', 2) => [[[1, 2, [3], null], null, [1, null], [1], 'babaa']]
    RETURN format(duration('P1Y5M17DT26H3M4.005006S'), "MM 'x' ddd m SSS A"), date('18 Nov 1986', 'dd MMM yyyy'), duration('1 2.5', 'y s.S') => [['17 x 017 1563 005 4005', 1986-11-18, P1YT2.5S]]
    RETURN apoc.convert.fromJsonMap('{"a": [1, 2.0, 12345678901234567.89, null]}').a, apoc.json.path('[{"a": 1}, {"a": 2}]', '$[*].a'), apoc.convert.toJson({b: [1.0], a: 'x'}) => [[[1, 2.0, 12345678901234567.89, null], [1, 2], '{"a":"x","b":[1.0]}']]
    RETURN apoc.util.md5(['a', 'bc']), apoc.text.clean('Ünï ß-1'), apoc.date.format(1, 'd'), apoc.coll.pairs([1, 2]) => [['900150983cd24fb0d6963f7d28e17f72', 'ueniss1', '1970-01-02 00:00:00', [[1, 2], [2, null]]]]
    MATCH (n) WITH collect(n) AS l RETURN [n IN apoc.coll.sortNodes(l, 'v') | labels(n)], keys(apoc.map.removeKey(l[0], 'day')) => [[[['B'], ['A']], ['at', 'v']]]
    MATCH (n) WHERE apoc.util.validatePredicate(n.v > 1, 'too big: %d', [n.v]) RETURN n => refused: too big: 2
    UNWIND [1, 2, 3] AS x RETURN x % 2 AS odd, sum(x) AS total GROUP BY odd ORDER BY odd => [[0, 2], [1, 4]]
    UNWIND [1, 2, 3] AS x RETURN x % 2 AS odd GROUP BY x ORDER BY x DESC => [[1], [0], [1]]
    UNWIND [1, 2, 3] AS x RETURN DISTINCT count(*) AS n GROUP BY x => [[1]]
    UNWIND [1, 2, 3] AS x WITH x % 2 * 10 + count(*) AS n GROUP BY x % 2 WHERE n > 1 RETURN n => [[12]]
    UNWIND [1, 1] AS x RETURN x GROUP BY ALL => [[1]]
    UNWIND [] AS x RETURN 7 AS n GROUP BY () => [[7]]
    MATCH (n) RETURN n.v, count(*) GROUP BY n.day => refused: `n` is read outside an aggregate and the keys of GROUP BY
    MATCH (n) RETURN count(*) AS c GROUP BY c => refused: cannot name an aggregate
    MATCH (n) RETURN DISTINCT count(*) / 9 AS c GROUP BY n ORDER BY count(*) => refused: only the listed columns
    RETURN {x IN [1, 2, 3] WHERE x > 1 | 'k' + x: x * x}, {k: v IN {a: 1, b: 2} | toUpper(k): {x IN [v] | k: x}}, {k: v IN null | k: v}, {x IN [1, 2] | 'k': x} => [[{k2: 4, k3: 9}, {A: {a: 1}, B: {b: 2}}, null, {k: 2}]]
    MATCH (n:B) RETURN {k: v IN properties(n) | CASE WHEN n:A THEN 'a' ELSE k END: v}, {k: n IN [n] AND n:A|B}, {a: 1, b: 1} + {b: null, c: 3} => [[{v: 2}, {k: true}, {a: 1, b: null, c: 3}]]
    UNWIND ['a', null] AS x RETURN {y IN [x] | y: 1} => refused: key must be a string, but is null
    WITH 2 AS s RETURN s"{s} \\{x\\} { {a: s'<{s + 1}>'}.a }'", S'', s'{null}', '{s}' => [['2 {x} <3>\\'', '', null, '{s}']]
    RETURN s'{[1]}' => refused: not a list
    RETURN s'a {1} => refused: never closed
    MATCH (n:A)-[r]->() RETURN n IS LABELED A, n IS NOT LABELED B|C, r IS NOT LABELED R, n IS Labeled, n IS After AS x => [[true, true, false, false, false]]
    WITH datetime('2031-01-01T12:00Z') AS a, datetime('2031-01-01T13:00+01:00') AS b RETURN a IS SAME INSTANT b, a IS SAME REPRESENTATION b, a IS NOT BEFORE b, a IS AFTER b - duration('PT1S'), a IS BEFORE date(b), 1 IS SAME INSTANT 1, CASE time(a) WHEN IS SAME INSTANT time(b) THEN 1 END => [[true, false, true, true, null, false, 1]]
    MATCH p = (:A)-->() RETURN cardinality(p), cardinality({a: null}), string.indexOf('😀ab', 'b'), string.join(['a', null, 'b'], '-'), string.regexReplace('a1', '(\\d)', '<$1>') => [[3, 1, 2, 'a-b', 'a<1>']]
    MATCH p = SHORTEST 1 ACYCLIC GROUPS (:A)--+() RETURN length(p) => [[1]]
    WITH 1 AS `\\u0041` RETURN A, date('2031-03-04')['month'], date({year: 2031, month: null, day: 4}) => [[1, 3, 2031-01-04]]
    WITH duration('P1D') AS d, point({x: 1, y: 2}) AS p RETURN d < d, d <= d, p > p, p >= p, [d, 1] < [d, 2] => [[null, true, null, true, true]]
    UNWIND [[3, 4], [], ['a'], [1, 2.5], [1, 'a'], [1, null], [[1]], {}, null] AS x RETURN collect(x IS :: PROPERTY VALUE) => [[[true, true, true, true, false, false, false, false, true]]]
    RETURN EXISTS { MATCH (n) FINISH } => refused: cannot end with FINISH
    DEFINE FUNCTION f(x) = x RETURN f(1) => refused: DEFINE is not supported
    RETURN uuid() => refused: no UUID type
    RETURN 1 IS :: VECTOR<INT32>(4) => refused: The type VECTOR is not supported
    RETURN linenumber() => refused: belongs to LOAD CSV
    MATCH (n:A) RETURN test.twice(n), test.TWICE(n.v) => [[6, 2]]
    RETURN test.twice('x') => refused: test.twice():
    MATCH (n:A) RETURN n.day = $day, n.day IN $days, n.at >= $day, $range.to > n.at, n.at < $day + duration('P1D'), '2031-03-04' = $day, n.day = '2031-03-04' => [[true, true, true, true, true, true, false]]
    """)
    void gives(String query, String expected) {
        if (expected.startsWith("refused: ")) {
            assertThatThrownBy(() -> answer(query))
                    .isInstanceOf(CypherException.class)
                    .hasMessageContaining(expected.substring("refused: ".length()));
        } else {
            assertThat(ValueText.literal(answer(query))).isEqualTo(expected);
        }
    }

    private static List<List<Object>> answer(String query) {
        TestGraph graph = TestGraph.open();
        long first = graph.addNode(
                List.of("A"),
                Map.of("v", 1L, "day", LocalDate.parse("2031-03-04"), "at", ZonedDateTime.parse("2031-03-04T09:00Z")));
        graph.addRelationship("R", first, graph.addNode(List.of("B"), Map.of("v", 2L)), Map.of());
        TableReader reader = (tables, rows) ->
                IntStream.range(0, tables.size()).forEach(table -> rows.accept(table, graph.batch(tables.get(table))));
        try (ResidentGraph resident = new ResidentGraph(graph.schema(), reader, 2, true)) {
            return resident.execute(query, PARAMETERS, 0).rows().stream()
                    .flatMap(rows -> IntStream.range(0, rows.size())
                            .boxed()
                            .flatMap(row -> Collections.nCopies((int) rows.weight(row), rows.row(row)).stream()))
                    .toList();
        }
    }
}
