package org.flinkcypher.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.value.ValueText;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the TCK leaves out: Neo4j's further functions, the edges of ranges, and the wording of failures. */
class ExamplesTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            [round(2.5), round(-2.5), round(-1.55, 1), round(2.5, 0, 'HALF_EVEN'), round(1e300)] => [3.0, -2.0, -1.6, 2.0, 1.0E300]
            [toInteger('9223372036854775807'), toInteger(' -2.9 '), toInteger('1e3'), toInteger('3d')] => [9223372036854775807, -2, 1000, null]
            [toIntegerOrNull([1]), toIntegerOrNull(1e30), toFloatOrNull(true), toStringOrNull({})] => [null, null, null, null]
            toIntegerList(['1', 'x', 2.5, null, true]) + toBooleanList([0, 'TRUE', 1.0]) => [1, null, 2, null, 1, false, true, null]
            [isEmpty(''), isEmpty([null]), isEmpty({}), isNaN(0.0 / 0), nullIf(1, 1.0), nullIf(1, null)] => [true, false, true, true, null, 1]
            [btrim('xxaxy', 'xy'), ltrim('  a '), rtrim('a00', '0'), trim(' a ')] => ['a', 'a ', 'a', 'a']
            [size('a😀'), left('😀ab', 2), right('ab', 5), substring('a😀b', 1, 1), reverse('a😀')] => [2, '😀a', 'ab', '😀', '😀a']
            [split('a,,b,', ','), split('ab', ''), split('a-b+c', ['+', '-']), split('', ',')] => [['a', '', 'b', ''], ['a', 'b'], ['a', 'b', 'c'], ['']]
            [9007199254740993 > 9007199254740992.0, 9007199254740993 = 9007199254740992.0, -0.0 = 0] => [true, false, true]
            [1 / 0 = 1 AND false, true OR 1 / 0 = 1, coalesce(1, 1 / 0), CASE WHEN false THEN 1 / 0 END] => [false, true, 1, null]
            [x IN [] | 1 / 0] => []
            range(9223372036854775806, 9223372036854775807, 5) + range(3, 1, -2) => [9223372036854775806, 3, 1]
            'a' + 1 + 1.0 => 'a11.0'
            datetime({epochMillis: -1, timezone: 'Asia/Tokyo'}) => 1970-01-01T08:59:59.999+09:00[Asia/Tokyo]
            [datetime('2020-02-29').epochMillis, date('2020-Q1-60'), time('12:00+01').offset] => [1582934400000, 2020-02-29, '+01:00']
            datetime('2017-10-29T02:30+01:00[Europe/Stockholm]') - duration('PT1H') => 2017-10-29T02:30:00+02:00[Europe/Stockholm]
            [duration('P3D') / 3, duration('-PT0.5S'), -duration('P1M'), duration({hours: 0.1})] => [P1D, PT-0.5S, P-1M, PT6M]
            [toDecimal('0.10') + 0.2, toDecimal('19.99') * 1.1, 1 - toDecimal('0.99'), toDecimal('-7.5') % 2, -toDecimal(0.1)] => [0.30, 21.989, 0.01, -1.5, -0.1]
            [toDecimal('10.00') / 4, toDecimal(1) / 8, toDecimal(2) / 3, toDecimal('1e-9') / 3] => [2.50, 0.125, 0.666666666666666667, 0.000000000333333333333]
            [toDecimal('0.10') = 0.1, toDecimal('99.990') > 99.99, toDecimal('2.00') IN [2], toDecimal('1e400') < 1.0 / 0] => [true, false, true, true]
            [round(toDecimal('-2.5')), round(toDecimal('2.675'), 2), round(toDecimal(1), 2), round(toDecimal('2.665'), 2, 'HALF_EVEN')] => [-3, 2.68, 1.00, 2.66]
            [ceil(toDecimal('-1.5')), floor(toDecimal('-1.5')), abs(toDecimal('-1.50')), sign(toDecimal('-1e-900')), toDecimal(4) ^ 2] => [-1, -2, 1.50, -1, 16.0]
            [toInteger(toDecimal('-9223372036854775807.9')), toFloat(toDecimal('0.10')), toString(toDecimal('1e-7')), 'a' + toDecimal('1e3')] => [-9223372036854775807, 0.1, '0.0000001', 'a1000']
            toDecimalList([' 1.50 ', 'x', 'NaN', 0.0 / 0, '1e999999999', true, 2e23]) => [1.50, null, null, null, null, null, 200000000000000000000000.0]
            [[5, 6][toDecimal(1)], left('abc', toDecimal(2)), datetime({epochMillis: toDecimal(0)}).year, duration('PT1H') * toDecimal('1.5')] => [6, 'ab', 1970, PT1H30M]
            [duration('P1D') < duration('P2D'), duration('P1D') = duration('PT24H')] => [null, false]
            """)
    void gives(String text, String expected) {
        assertThat(ValueText.literal(BoundExpression.of(text).evaluate(null, null, null)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            9223372036854775807 + 1 => The result overflows: 9223372036854775807 + 1
            -9223372036854775808 / -1 => The result overflows
            abs(-9223372036854775808) => abs(): the result is out of range
            toDecimal(1) / 0.0 => Division by zero: 1 / 0.0
            toDecimal('1e999999999') => at most 1000 digits
            toDecimal('1e-99999999999') => at most 1000 digits
            reduce(x = toDecimal('1.5'), i IN range(1, 99) | x * x) => at most 1000 digits
            toInteger(toDecimal('1e19')) => too large for an integer
            range(1, toDecimal('1.5')) => expects an integer, but got a decimal (1.5)
            1 % 0 => Division by zero: 1 % 0
            toInteger('9223372036854775808') => too large for an integer
            a - 1 => Cannot apply - to a string ('text') and an integer (1)
            sqrt(a) => sqrt() expects a number, but got a string ('text')
            a AND true => Expected a boolean, but got a string ('text')
            a =~ '(' => Invalid regular expression '(': Unclosed group
            substring(a, -1) => substring() expects an integer from 0 up, but got -1
            date('2021-02-29') => date(): Invalid value for DayOfMonth
            date('29/02/2020') => cannot read '29/02/2020'
            date({year: 2020, day: 1}) => day cannot be given without month
            date({year: 2021, week: 53}) => Invalid value for WeekOfWeekBasedYear
            datetime({year: 2020, hours: 1}) => the field 'hours' does not fit here
            datetime('2020-07-01T12:00+01:00[Europe/Stockholm]') => disagree
            time({hour: 1, timezone: 'Europe/Stockholm'}) => depends on the date
            date('2020-01-01').hour => Cannot read .hour of a date
            duration('P1D') / 0 => Division by zero
            """)
    void fails(String text, String message) {
        assertThatThrownBy(() -> BoundExpression.of(text).evaluate("text", null, null))
                .isInstanceOf(EvaluationException.class)
                .hasMessageContaining(message);
    }
}
