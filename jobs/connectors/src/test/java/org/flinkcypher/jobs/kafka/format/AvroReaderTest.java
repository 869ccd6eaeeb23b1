package org.flinkcypher.jobs.kafka.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecordBuilder;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.value.DurationValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvroReaderTest {
    private static final ZonedDateTime MOMENT = ZonedDateTime.parse("1970-01-01T00:00:01Z");

    private static Schema rowOf(String type) {
        return AvroRecords.schema("{'type':'record','name':'Row','fields':[{'name':'x','type':" + type + "}]}");
    }

    private static Map<String, Object> read(Schema schema, byte[] record) {
        return RecordParser.avro(id -> schema).value(record).toRow("The record");
    }

    private static String logical(String base, String name) {
        return "{'type':'" + base + "','logicalType':'" + name + "'}";
    }

    static List<Arguments> values() {
        return List.of(
                arguments("'long'", "-9223372036854775807", -Long.MAX_VALUE),
                arguments("'float'", "1.1", 1.1),
                arguments("'string'", "'é😀'", "é😀"),
                arguments("'bytes'", "'abc'", "YWJj"),
                arguments("{'type':'enum','name':'E','symbols':['A','B']}", "'B'", "B"),
                arguments("['null','int','string']", "{'string':'7'}", "7"),
                arguments("['null','int']", "null", null),
                arguments(
                        "{'type':'map','values':{'type':'array','items':'boolean'}}",
                        "{'k':[true]}",
                        Map.of("k", List.of(true))),
                arguments("{'type':'array','items':'Row'}", "[{'x':[]}]", List.of(Map.of("x", List.of()))),
                arguments(
                        "{'type':'bytes','logicalType':'decimal','precision':5,'scale':2}",
                        "'\\u00ff\\u009c'",
                        new BigDecimal("-1.00")),
                arguments(
                        "{'type':'fixed','name':'F','size':9,'logicalType':'decimal','precision':20}",
                        "'\\u0001" + "\\u0000".repeat(8) + "'",
                        new BigDecimal("18446744073709551616")),
                arguments("['null'," + logical("int", "date") + "]", "{'int':-1}", LocalDate.of(1969, 12, 31)),
                arguments(
                        "{'type':'array','items':" + logical("int", "time-millis") + "}",
                        "[1000]",
                        List.of(LocalTime.of(0, 0, 1))),
                arguments(logical("long", "time-micros"), "1", LocalTime.ofNanoOfDay(1000)),
                arguments(logical("long", "timestamp-millis"), "1000", MOMENT),
                arguments(logical("long", "timestamp-micros"), "1000000", MOMENT),
                arguments(logical("long", "timestamp-nanos"), "1000000000", MOMENT),
                arguments(logical("long", "local-timestamp-micros"), "1000000", MOMENT),
                arguments(logical("string", "date"), "'soon'", "soon"),
                arguments(
                        "{'type':'fixed','name':'F','size':16,'logicalType':'uuid'}",
                        "'0123456789abcdef'",
                        "30313233-3435-3637-3839-616263646566"),
                arguments(
                        "{'type':'fixed','name':'F','size':12,'logicalType':'duration'}",
                        "'" + "\\u0001\\u0000\\u0000\\u0000".repeat(3) + "'",
                        DurationValue.of(1, 1, 0, 1_000_000)),
                arguments("{'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}", "1000000", MOMENT),
                arguments(
                        "{'type':'string','connect.name':'io.debezium.time.ZonedTimestamp'}",
                        "'1970-01-01T00:00:01Z'",
                        MOMENT),
                arguments(
                        "{'type':'bytes','connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'3'}}",
                        "'d'",
                        new BigDecimal("0.100")),
                arguments(
                        "{'type':'record','name':'V','connect.name':'io.debezium.data.VariableScaleDecimal','fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]}",
                        "{'scale':1,'value':'d'}",
                        new BigDecimal("10.0")));
    }

    @ParameterizedTest
    @MethodSource("values")
    void eachTypeBecomesItsCypherValue(String type, String written, Object expected) throws IOException {
        Schema schema = rowOf(type);
        assertThat(read(schema, AvroRecords.write(1, schema, "{'x':" + written + "}")))
                .containsEntry("x", expected);
    }

    @Test
    void aBigDecimalKeepsItsOwnScale() throws IOException {
        Schema schema = rowOf(logical("bytes", "big-decimal"));
        GenericData model = new GenericData();
        model.addLogicalTypeConversion(new Conversions.BigDecimalConversion());
        BigDecimal number = new BigDecimal("-12345678901234567890.1230");
        assertThat(read(
                        schema,
                        AvroRecords.write(
                                1,
                                schema,
                                new GenericRecordBuilder(schema)
                                        .set("x", number)
                                        .build(),
                                model)))
                .containsEntry("x", number);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'string'                        | 7b7d                 | not Avro that was written through a schema registry
            'string'                        | 00000000010461       | ends too early
            'string'                        | 0000000001feffffff0f | ends too early
            'string'                        | 000000000102ff       | not UTF-8
            'int'                           | 00000000010202       | more follows
            ['null','int']                  | 000000000104         | has no choice 2
            {'type':'array','items':'null'} | 0000000001feffffff07 | does not fit its Avro schema
            {'type':'int','logicalType':'time-millis'} | 000000000101 | column 'x': '-1' is not a value of the type
            """)
    void aDamagedRecordIsBadData(String type, String hex, String message) {
        assertThatThrownBy(() -> read(rowOf(type), HexFormat.of().parseHex(hex)))
                .isInstanceOf(BadDataException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anyBytesAreAValueOrBadData() throws IOException {
        Random random = new Random(1);
        for (Arguments each : values()) {
            Schema schema = rowOf((String) each.get()[0]);
            RecordParser parser = RecordParser.avro(id -> schema);
            byte[] whole = AvroRecords.write(1, schema, "{'x':" + each.get()[1] + "}");
            for (int round = 0; round < 200; round++) {
                byte[] damaged = Arrays.copyOf(whole, whole.length + random.nextInt(3) - 1);
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
                assertThat(catchThrowable(() -> parser.value(damaged).toRow("The record")))
                        .as("%s %s", schema, HexFormat.of().formatHex(damaged))
                        .satisfiesAnyOf(
                                thrown -> assertThat(thrown).isNull(),
                                thrown -> assertThat(thrown).isInstanceOf(BadDataException.class));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"'long'", "{'type':'int','connect.name':'io.debezium.time.Date'}"})
    void debeziumsPlaceholderIsFoundInAnArrayOfAnyType(String item) throws IOException {
        Schema schema = rowOf("{'type':'array','items':" + item + "}");
        byte[] record = AvroRecords.write(
                1, schema, "{'x':" + Arrays.toString(Placeholder.USUAL.getBytes(StandardCharsets.UTF_8)) + "}");
        Decoder decoder = new JsonDecoder(
                List.of(), List.of(), new Placeholder(Placeholder.USUAL), RecordParser.avro(id -> schema));
        assertThat(decoder.decode(null, record, 0).orElseThrow().change().names())
                .containsExactly("x");
    }
}
