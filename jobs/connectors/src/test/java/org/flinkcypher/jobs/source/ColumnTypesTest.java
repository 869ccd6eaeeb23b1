package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.value.DurationValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnTypesTest {
    private static final LocalDate FEBRUARY_1 = LocalDate.of(2024, 2, 1);
    private static final ZonedDateTime NOON = ZonedDateTime.parse("2024-02-01T12:00Z");
    private static final String LINKS = """
            nodes: [{label: N, source: %s, key: id}]
            relationships: [{type: R, source: %s, from: {label: N, column: a}, to: {label: N, column: b}}]
            """;

    @TempDir
    Path path;

    static Stream<Arguments> inferred() {
        return Stream.of(
                arguments("1|-2|| 3 ", Arrays.asList(1L, -2L, null, 3L)),
                arguments("7|007", List.of("7", "007")),
                arguments("1|NA", List.of("1", "NA")),
                arguments("+4912|+4913", List.of("+4912", "+4913")),
                arguments("1|2.5|1e3|.5", List.of(1.0, 2.5, 1000.0, 0.5)),
                arguments(
                        "0.10|0.30000000000000004|1.2345678901234568E18",
                        List.of(0.1, 0.1 + 0.2, Double.valueOf("1.2345678901234568E18"))),
                arguments("0.10|7|99999999999999.99", decimals("0.10", "7", "99999999999999.99")),
                arguments("0,10|12.345.678.901.234.567,89", decimals("0.10", "12345678901234567.89")),
                arguments("1.5|NaN", List.of(1.5, Double.NaN)),
                arguments("nan|inf", List.of("nan", "inf")),
                arguments("9007199254740993|9223372036854775807", List.of(9007199254740993L, Long.MAX_VALUE)),
                arguments("9007199254740993|2.5", List.of(9007199254740993L, 2.5)),
                arguments("1|92233720368547758080", List.of("1", "92233720368547758080")),
                arguments("1,5|2|1,234", List.of(1.5, 2.0, 1.234)),
                arguments("1.234,5|1.234", List.of(1234.5, 1234.0)),
                arguments("1,234|1,234,567", List.of(1234L, 1234567L)),
                arguments("1,234|0.5", List.of(1234.0, 0.5)),
                arguments("192.168.100.200|10.100.100.100", List.of("192.168.100.200", "10.100.100.100")),
                arguments("555 123 456", List.of("555 123 456")),
                arguments("TRUE|false|True", List.of(true, false, true)),
                arguments("NO|yes", List.of("NO", "yes")),
                arguments("true|1", List.of("true", "1")),
                arguments(
                        "2024-02-01|2024/2/1|1 Feb 2024|February 1, 2024|01.02.2024",
                        Collections.nCopies(5, FEBRUARY_1)),
                arguments("01/02/2024|13/02/2024", List.of(FEBRUARY_1, FEBRUARY_1.plusDays(12))),
                arguments("2/1/2024|2/13/2024", List.of(FEBRUARY_1, FEBRUARY_1.plusDays(12))),
                arguments("2024-02-01|2024-02-30", List.of("2024-02-01", "2024-02-30")),
                arguments(
                        "2024-02-01T12:00:00Z|2024-02-01 12:00|2024-02-01 12:00:00.000+00|2024-02-01 12:00:00 UTC|1 Feb 2024 12:00 PM",
                        Collections.nCopies(5, NOON)),
                arguments(
                        "2024-02-01|2024-02-01T12:00:00.5+0530",
                        List.of(NOON.withHour(0), ZonedDateTime.parse("2024-02-01T12:00:00.5+05:30"))));
    }

    @ParameterizedTest
    @MethodSource("inferred")
    void aTypeFitsAllValuesInEitherOrder(String cells, List<Object> expected) {
        List<String> written = new ArrayList<>(List.of(cells.split("\\|", -1)));
        assertThat(read(written, "")).isEqualTo(expected);

        Collections.reverse(written);
        List<Object> reversed = new ArrayList<>(read(written, ""));
        Collections.reverse(reversed);
        assertThat(reversed).isEqualTo(expected);
    }

    static Stream<Arguments> declared() {
        return Stream.of(
                arguments("string", "7|1,234", List.of("7", "1,234")),
                arguments("integer", "007|+2|3.0", List.of(7L, 2L, 3L)),
                arguments("float", "1|2,5", List.of(1.0, 2.5)),
                arguments("boolean", "Yes|n|1|0|T", List.of(true, false, true, false, true)),
                arguments("date", "20240201|2024-02-01 00:00:00", List.of(FEBRUARY_1, FEBRUARY_1)),
                arguments("datetime", "1706788800000", List.of(NOON)),
                arguments("localdatetime", "2024-02-01T12:00", List.of(LocalDateTime.parse("2024-02-01T12:00"))),
                arguments("localtime", "1:05 pm", List.of(LocalTime.of(13, 5))),
                arguments("time", "13:05+01:00", List.of(OffsetTime.parse("13:05+01:00"))),
                arguments("duration", "P1M2DT3S", List.of(new DurationValue(1, 2, 3, 0))),
                arguments("list<integer>", "1|2; 3", List.of(List.of(1L), List.of(2L, 3L))),
                arguments("list<string>", "1|a;b", List.of(List.of("1"), List.of("a", "b"))));
    }

    @ParameterizedTest
    @MethodSource("declared")
    void readsADeclaredType(String type, String cells, List<Object> expected) {
        assertThat(read(List.of(cells.split("\\|")), ", types: {v: '" + type + "'}"))
                .isEqualTo(expected);
    }

    @Test
    void aValueThatDoesNotFitIsNamed() {
        assertThatThrownBy(() -> read(List.of("1", "n/a"), ", types: {v: integer}"))
                .isInstanceOf(BadDataException.class)
                .hasMessageEndingWith("p.csv, line 3, column 'v': 'n/a' is not of the type integer");
    }

    @Test
    void aDoubtNamesTheSettingThatSettlesIt() {
        assertThatThrownBy(() -> read(List.of("01/01/2024", "01/02/2024"), ""))
                .isInstanceOf(DefinitionException.class)
                .hasMessageContaining(
                        "line 3, column 'v': '01/02/2024' may have the day or the month first. Say csv: {dates: day-first}");
        assertThat(read(List.of("01/02/2024"), ", csv: {dates: day-first}")).containsExactly(FEBRUARY_1);
        assertThat(read(List.of("02/01/2024"), ", csv: {dates: month-first}")).containsExactly(FEBRUARY_1);

        assertThatThrownBy(() -> read(List.of("5", "1,234"), ""))
                .hasMessageContaining("'1,234' may have a decimal mark");
        assertThatThrownBy(() -> read(List.of("1,234"), ", types: {v: float}"))
                .hasMessageContaining("csv: {decimal: \",\"}");
        assertThat(read(List.of("1,234", "1.234"), ", csv: {decimal: ','}")).containsExactly(1.234, 1234.0);
        assertThat(read(List.of("1,234"), ", csv: {decimal: '.'}")).containsExactly(1234L);
    }

    @Test
    void decimalCommasInOneColumnBearOnTheOthers() {
        Folder folder = new Folder(path).with("p.csv", "id;price;spaced;pointed\n1;2,5;1 200;1.200\n");
        String nodes = "nodes: [{label: P, source: p.csv, key: id}]";

        assertThat(Folder.column(folder.define(nodes), "P", "spaced")).containsExactly(1200L);
        assertThatThrownBy(() -> Folder.column(folder.define(nodes), "P", "pointed"))
                .hasMessageContaining("'1.200' may have a decimal mark");
        assertThat(Folder.column(folder.define("csv: {decimal: ','}\n" + nodes), "P", "pointed"))
                .containsExactly(1200L);
    }

    @Test
    void aSettingAlsoSettlesDeclaredTypesInJson() {
        GraphInput input = new Folder(path)
                .with("p.jsonl", "{\"id\":1,\"v\":\"01/02/2024\"}")
                .define("nodes: [{label: P, source: p.jsonl, key: id, types: {v: date}, csv: {dates: day-first}}]");

        assertThat(Folder.column(input, "P", "v")).containsExactly(FEBRUARY_1);
    }

    @Test
    void theLastRowOfTheLastFileCounts() {
        GraphInput input = new Folder(path)
                .with("p/1.csv", "id,v\n1,1\n")
                .with("p/2.csv", "V,id\n" + "2,2\n".repeat(30_000) + "2.5,3\n")
                .define("nodes: [{label: P, source: p, key: id}]");

        assertThat(Folder.column(input, "P", "v")).containsExactly(1.0, 2.0, 2.5);
    }

    @Test
    void onlyTheColumnsThatAQueryNamesGetATypeInAdvance() {
        Folder folder = new Folder(path)
                .with("p.csv", "id,a,b,day\n1,x,2,01/02/2024\n")
                .with("graph.yaml", "nodes: [{label: P, source: p.csv, key: id}, {label: Q, source: p.csv, key: id}]");
        GraphInput input =
                GraphInput.open(folder.file("graph.yaml"), null, List.of("MATCH (p:P) WHERE p.a = 1 RETURN p.day"));

        assertThat(input.schema().table("P").properties())
                .isEqualTo(Map.of("id", Type.STORED, "a", Type.STRING, "b", Type.STORED, "day", Type.STORED));
        assertThat(input.schema().table("Q").properties()).containsEntry("a", Type.STORED);
        assertThat(Folder.column(input, "P", "b")).containsExactly(2L);
    }

    @Test
    void textInJsonStaysTextUnlessATypeIsGiven() {
        GraphInput input = new Folder(path)
                .with(
                        "p.jsonl",
                        "{\"id\":1,\"a\":\"2024-02-01\",\"b\":\"2024-02-01\",\"c\":\"7\",\"d\":[1,2],\"e\":null}\n")
                .define("nodes: [{label: P, source: p.jsonl, key: id, types: {b: date, d: list<float>}}]");

        assertThat(Folder.properties(input, "P"))
                .containsExactly(
                        Map.of("id", 1L, "a", "2024-02-01", "b", FEBRUARY_1, "c", "7", "d", List.of(1.0, 2.0)));
    }

    @Test
    void keysMatchAcrossFilesThatWouldBeTypedDifferently() {
        Folder folder = new Folder(path)
                .with("text.csv", "id\n7\n007\n7.0\nx\n")
                .with("whole.csv", "id\n7\n8\n9223372036854775807\n")
                .with("plain.csv", "a,b\n7,007\n7.0,7\n")
                .with("gaps.csv", "a,b\n7.0, 8\n9223372036854775807,8.0\n")
                .with("e.jsonl", "{\"a\":\"7\",\"b\":8.0}\n");

        assertThat(Folder.edges(folder.define(LINKS.formatted("text.csv", "plain.csv"))))
                .containsExactly("7>007", "7.0>7");
        assertThat(Folder.edges(folder.define(LINKS.formatted("whole.csv", "[gaps.csv, e.jsonl]"))))
                .containsExactly("7>8", "9223372036854775807>8", "7>8");
    }

    @Test
    void theIdsOfImpliedNodesHaveOneType() {
        Folder folder = new Folder(path).with("a.txt", "7 8\n8 007\n").with("b.txt", "7 8.0\n8 7.0\n");

        assertThat(Folder.column(GraphInput.open(folder.file("a.txt")), "Node-EDGE->Node", Field.START_KEY))
                .containsExactly("7", "8");
        assertThat(Folder.column(GraphInput.open(folder.file("b.txt")), "Node-EDGE->Node", Field.END_KEY))
                .containsExactly(8L, 7L);
    }

    @Test
    void aDeclaredDecimalKeepsItsDigits() {
        String declared = ", types: {v: decimal}";
        assertThat(read(List.of("0.10", "5", "-1,234.50", "1e3", "92233720368547758080"), declared))
                .isEqualTo(decimals("0.10", "5", "-1234.50", "1000", "92233720368547758080"));
        assertThat(read(List.of("1.234,50"), declared)).isEqualTo(decimals("1234.50"));
        assertThat(read(List.of("0.10;2"), ", types: {v: list<decimal>}")).containsExactly(decimals("0.10", "2"));
        assertThat(read(List.of("99999999999999.99"), ", types: {v: float}")).containsExactly(99999999999999.98);
        assertThatThrownBy(() -> read(List.of("1e999999999"), declared)).hasMessageContaining("at most 1000 digits");
    }

    @Test
    void aJsonNumberIsADecimalIfDeclaredOrTooLongForAFloat() {
        Folder folder = new Folder(path).with("p.jsonl", """
    {"id": 1, "v": 0.10, "list": [2.50, 3]}
    {"id": 2, "v": 12345678901234567.89, "list": []}
    """);
        String nodes = "nodes: [{label: P, source: p.jsonl, key: id%s}]";
        GraphInput declared = folder.define(nodes.formatted(", types: {v: decimal, list: list<decimal>}"));

        assertThat(Folder.column(declared, "P", "v")).isEqualTo(decimals("0.10", "12345678901234567.89"));
        assertThat(Folder.column(declared, "P", "list")).containsExactly(decimals("2.50", "3"), List.of());
        assertThat(Folder.column(folder.define(nodes.formatted("")), "P", "v"))
                .containsExactly(0.1, new BigDecimal("12345678901234567.89"));
    }

    private static List<BigDecimal> decimals(String... texts) {
        return Stream.of(texts).map(BigDecimal::new).toList();
    }

    private List<Object> read(List<String> cells, String settings) {
        StringBuilder text = new StringBuilder("id\tv\n");
        for (int row = 0; row < cells.size(); row++) {
            text.append(row).append('\t').append(cells.get(row)).append('\n');
        }
        GraphInput input = new Folder(path)
                .with("p.csv", text.toString())
                .define("nodes: [{label: P, source: p.csv, key: id" + settings + "}]");
        return Folder.column(input, "P", "v");
    }
}
