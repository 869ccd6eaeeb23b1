package org.flinkcypher.semantics;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.flinkcypher.error.QueryException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcedureBinderTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '"', textBlock = """
            CALL db.ping() YIELD x RETURN x => The procedure `db.ping` is not supported
            CALL db.labels(1) => db.labels takes no arguments
            CALL gds.pageRank.stream('g') => it belongs to Graph Data Science
            CALL db.index.fulltext.queryNodes('i', 'x') => there are no full-text indexes
            CALL algo.components(['A'], 2) YIELD node RETURN node => takes 0 to 1 arguments, not 2
            CALL algo.components() YIELD members RETURN members => yields node, component, size, but no `members`
            MATCH (node) CALL algo.components() YIELD node RETURN node => `node` is already declared
            MATCH (a), (b) CALL apoc.algo.dijkstra(a, b, 'R', 'w', 1, 3) YIELD path RETURN path => finds one path
            """)
    void refusesByName(String query, String message) {
        assertThatThrownBy(() -> Binder.bind(query))
                .isInstanceOf(QueryException.class)
                .hasMessageContaining(message);
    }
}
