package org.flinkcypher.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxErrorTest {
    /** The § marks where the error must point. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            MATCH (n §RETURN n                            => Unexpected 'RETURN': expected
            MATCH (n) §RETRN n                            => Did you mean RETURN?
            MATCH (n) WHERE §RETURN n                     => An expression is missing before RETURN
            MATCH §n RETURN n                             => A node is written in parentheses
            MATCH (n)-§>(m) RETURN n                      => two dashes
            MATCH (n) RETURN n,§                          => The query ends too early: expected an expression
            MATCH (n) RETURN n ORDER §n.x                 => expected BY
            RETURN [1, 2§                                 => expected ']' or ','
            RETURN §'abc                                  => This string is never closed
            RETURN §`abc                                  => never closed with a backtick
            RETURN 1 §/* x                                => This comment is never closed
            RETURN §“a”                                   => straight quotes
            RETURN 4 §— 2                                 => U+2014 (em dash)
            RETURN 1 §== 2                                => one =
            RETURN 1 §NOT IN [1]                          => Write NOT x IN list
            RETURN 1; §RETURN 2                           => Only one query
            MATCH (n {id: §{p}}) RETURN n                 => A parameter is written $name
            UNWIND [1] AS §null RETURN 1                  => NULL is a reserved word
            §create (n)                                   => CREATE is not supported: queries only read, and the graph changes through its streams
            MATCH (n) §SET n.x = 1                        => SET is not supported
            MATCH (n) WHERE n.x §DETACH DELETE n          => DETACH is not supported
            RETURN EXISTS { §MERGE (n) }                  => MERGE is not supported
            CALL { §CREATE (n) } RETURN 1                 => CREATE is not supported
            CALL { RETURN 1 AS x } §IN TRANSACTIONS       => IN TRANSACTIONS is not supported
            §LOAD CSV FROM 'x' AS line RETURN line        => LOAD CSV is not supported
            §SHOW DATABASES                               => SHOW is not supported
            """)
    void namesTheFaultAndItsPlace(String marked, String message) {
        QueryException error = assertThrows(QueryException.class, () -> QueryParser.parse(marked.replace("§", "")));
        assertThat(error).hasMessageContaining(message);
        assertThat(error.position()).isEqualTo(new Position(1, marked.indexOf('§') + 1));
    }

    @Test
    void showsTheLineWithACaret() {
        String text = "\uFEFF// people\r\nMATCH (n)\r\n\tRETURN n.name n.age\r\n";
        QueryException error = assertThrows(QueryException.class, () -> QueryParser.parse(text));
        assertThat(error.locatedIn("people", text)).hasMessage("""
                people, line 3, column 16: Unexpected 'n'
                   RETURN n.name n.age
                                 ^""");
    }

    @Test
    void showsOnlyThePartOfALongLineThatMatters() {
        String text = "RETURN [" + "1, ".repeat(1000) + "2 3" + ", 4".repeat(1000) + "]";
        QueryException error = assertThrows(QueryException.class, () -> QueryParser.parse(text));
        String[] lines = error.locatedIn("q", text).getMessage().split("\n");
        assertThat(lines[1]).hasSizeLessThan(140).startsWith("  ...").endsWith("...");
        assertThat(lines[1].charAt(lines[2].indexOf('^'))).isEqualTo('3');
    }

    @Test
    void refusesAQueryOfOnlyComments() {
        assertThatThrownBy(() -> QueryParser.parse(" // nothing\n")).hasMessage("The query is empty");
    }
}
