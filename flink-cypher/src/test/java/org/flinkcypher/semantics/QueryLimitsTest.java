package org.flinkcypher.semantics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expressions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class QueryLimitsTest {
    /** A query that grows with a number: {@code start}, {@code open} n times, {@code middle}, {@code close} n times. */
    record Growing(String start, String open, String middle, String close, String end, int allowed, String refusal) {
        String text(int n) {
            return start + open.repeat(n) + middle + close.repeat(n) + end;
        }
    }

    static Stream<Growing> queries() {
        String nested = "levels deep";
        String chained = "operators deep";
        return Stream.of(
                new Growing("RETURN ", "(", "1", ")", "", 98, nested),
                new Growing("RETURN ", "[", "1", "]", "", 98, nested),
                new Growing("RETURN ", "{a: ", "1", "}", "", 98, nested),
                new Growing("RETURN ", "abs(", "1", ")", "", 98, nested),
                new Growing("RETURN ", "[x IN ", "[1]", "]", "", 97, nested),
                new Growing("RETURN ", "reduce(a=1,x IN[1]|", "a", ")", "", 97, nested),
                new Growing("RETURN ", "CASE ", "1", " WHEN 1 THEN 2 WHEN 2 THEN 3 END", "", 90, nested),
                new Growing("RETURN ", "(null < ", "1", " < null)", "", 60, "deep"),
                new Growing("MATCH (a) WHERE ", "EXISTS{(a)-->() WHERE ", "true", "}", " RETURN a", 90, nested),
                new Growing("", "CALL{", "RETURN 1 AS x", "}RETURN x", "", 90, nested),
                new Growing("MATCH (a:", "(", "A", ")", ") RETURN a", 98, nested),
                new Growing("RETURN ", "1+", "1", "", "", 199, chained),
                new Growing("RETURN ", "NOT ", "true", "", "", 199, chained),
                new Growing("RETURN ", "-", "$x", "", "", 199, chained),
                new Growing("RETURN $x", "", "", ".a", "", 199, chained),
                new Growing("RETURN $x", "", "", " IS NULL", "", 199, chained),
                new Growing("RETURN ", "1<", "1", "", "", 199, chained),
                new Growing("MATCH (a) ", "WITH a ", "", "", "RETURN a", 198, "200 clauses"),
                new Growing("", "RETURN 1 AS a UNION ", "RETURN 2 AS a", "", "", 199, "200 clauses"),
                new Growing("MATCH (a)", "", "", "-->()", " RETURN a", 499, "1000 variables"),
                new Growing("RETURN [", "1,".repeat(25), "1", "", "]", 1990, "the limit is 100,000"),
                new Growing("RETURN ", "$a OR ".repeat(10), "true", "", "", 1600, "the limit is 100,000"));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void bindsToLinearSizeBelowTheLimit(Growing query) {
        String text = query.text(query.allowed());
        int[] size = {0};
        Clauses.expressions(Binder.bind(text).clauses()).forEach(bound -> Expressions.walk(bound, part -> size[0]++));
        assertThat(size[0]).isBetween(1, 2 * text.length());
    }

    @ParameterizedTest
    @MethodSource("queries")
    void refusesPastTheLimit(Growing query) {
        assertThatThrownBy(() -> Binder.bind(query.text(2500)))
                .isInstanceOf(QueryException.class)
                .hasMessageContaining(query.refusal());
    }
}
