package org.flinkcypher.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.flinkcypher.function.LimitException;
import org.flinkcypher.state.column.BatchBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunawayTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            range(0, 9223372036854775807) => range() would hold more than 10,000,000 items
            range(9223372036854775807, -9223372036854775808, -1) => range() would hold more
            reduce(l = [1], i IN range(1, 99) | l + l) => more than 10,000,000 items
            reduce(l = [1], i IN range(1, 99) | [l, l]) => more than 10,000,000 items
            [i IN range(1, 1000000) | range(i, 1000000)] => more than 10,000,000 items
            [i IN range(1, 1000000) | [j IN range(1, 1000000) | i + j]] => more than 10,000,000 items
            reduce(l = [], i IN range(1, 1000000) | [l]) => nested more than 500 deep
            reduce(s = 'ab', i IN range(1, 99) | s + s) => longer than 50,000,000 characters
            reduce(s = 'aa', i IN range(1, 99) | replace(s, 'a', s)) => longer than 50,000,000 characters
            any(i IN range(1, 1000000) WHERE any(j IN range(1, 1000000) WHERE i IS NULL AND j IS NULL)) => 100,000,000 list items
            'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!' =~ '(.*a){20}' => backtracks for more than
            reduce(s = 'ab', i IN range(1, 20) | s + s) =~ '(a|bc?)*' => repeats a group too often
            """)
    void endsAtAStatedLimit(String text, String message) {
        assertThatThrownBy(() -> BoundExpression.of(text).evaluate(null, null, null))
                .isInstanceOf(LimitException.class)
                .hasMessageContaining(message);
    }

    /** Each would take hours if it were quadratic. */
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            size(reduce(l = [], i IN range(1, 1000000) | l + i)) => 1000000
            size(reduce(l = [], i IN range(1, 1000000) | [i] + l + [i])) => 2000000
            size(reduce(m = {l: []}, i IN range(1, 1000000) | {l: m.l + i}).l) => 1000000
            reduce(l = range(1, 1000000), i IN range(2, 1000000) | tail(l))[0] => 1000000
            size([i IN range(1, 1000000) WHERE i IN range(0, 2000000, 2)]) => 500000
            """)
    void staysLinear(String text, long expected) {
        assertThat(BoundExpression.of(text).evaluate(null, null, null)).isEqualTo(expected);
    }

    @Test
    void listsThatGrowFromTheSameOneStayApart() {
        BoundExpression bound =
                BoundExpression.of("[l IN [a + 2 + 3] | [l + 4, l + 5, 0 + l, 9 + l, l[..2] + 7, l]][0]");

        assertThat(bound.evaluate(List.of(1L), null, null))
                .hasToString("[[1, 2, 3, 4], [1, 2, 3, 5], [0, 1, 2, 3], [9, 1, 2, 3], [1, 2, 7], [1, 2, 3]]");
    }

    @Test
    void manyRowsAtALimitEndTheJobAtOnce() {
        BoundExpression bound = BoundExpression.of("range(0, a)");
        BatchBuilder rows = new BatchBuilder(3);
        for (int i = 0; i < 100; i++) {
            rows.addValues(List.of(Long.MAX_VALUE, 0L, 0L), 1);
        }

        assertThatThrownBy(() -> BatchExpression.compile(bound.expression(), bound.layout())
                        .evaluate(rows.build(), (row, message) -> {}))
                .isInstanceOf(LimitException.class);
    }
}
