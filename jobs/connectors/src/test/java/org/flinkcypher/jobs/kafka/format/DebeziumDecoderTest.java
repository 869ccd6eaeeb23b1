package org.flinkcypher.jobs.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.Change;
import org.flinkcypher.value.DurationValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The events with typed values are written by Kafka Connect's own converter. */
class DebeziumDecoderTest {
    private static final String UNAVAILABLE = Placeholder.USUAL;
    private static final Columns COLUMNS = new Columns(List.of("id"), List.of("at"), List.of(), List.of("unwanted"));
    private static final Decoder DECODER = new DebeziumDecoder(Map.of(), UNAVAILABLE, COLUMNS, RecordParser.JSON);

    static Stream<Arguments> typedValues() {
        Schema variable = SchemaBuilder.struct()
                .name("io.debezium.data.VariableScaleDecimal")
                .field("scale", Schema.INT32_SCHEMA)
                .field("value", Schema.BYTES_SCHEMA);
        Struct variableValue = new Struct(variable).put("scale", 3).put("value", new byte[] {(byte) 0xCF, (byte) 0xC7});
        ZonedDateTime moment = ZonedDateTime.parse("2018-06-20T15:13:16.945104Z");
        return Stream.of(
                arguments(Decimal.schema(2), new BigDecimal("1234.50"), new BigDecimal("1234.50")),
                arguments(Decimal.schema(2), new BigDecimal("-0.01"), new BigDecimal("-0.01")),
                arguments(Decimal.schema(2), new BigDecimal("7.00"), new BigDecimal("7.00")),
                arguments(Decimal.schema(0), new BigDecimal("9007199254740993"), new BigDecimal("9007199254740993")),
                arguments(
                        Decimal.schema(0),
                        new BigDecimal("18446744073709551615"),
                        new BigDecimal("18446744073709551615")),
                arguments(variable, variableValue, new BigDecimal("-12.345")),
                arguments(time(SchemaBuilder.int32(), "Date"), -1, LocalDate.parse("1969-12-31")),
                arguments(time(SchemaBuilder.int32(), "Time"), 3_723_004, LocalTime.parse("01:02:03.004")),
                arguments(time(SchemaBuilder.int64(), "MicroTime"), 1_000_001L, LocalTime.parse("00:00:01.000001")),
                arguments(time(SchemaBuilder.int64(), "NanoTime"), 5L, LocalTime.ofNanoOfDay(5)),
                arguments(time(SchemaBuilder.int64(), "Timestamp"), 1529507596945L, moment.withNano(945_000_000)),
                arguments(time(SchemaBuilder.int64(), "MicroTimestamp"), 1529507596945104L, moment),
                arguments(time(SchemaBuilder.int64(), "NanoTimestamp"), 1529507596945104000L, moment),
                arguments(
                        time(SchemaBuilder.int64(), "MicroTimestamp"),
                        -1L,
                        ZonedDateTime.parse("1969-12-31T23:59:59.999999Z")),
                arguments(time(SchemaBuilder.string(), "ZonedTimestamp"), "2018-06-20T15:13:16.945104Z", moment),
                arguments(
                        time(SchemaBuilder.string(), "ZonedTimestamp"),
                        "infinity",
                        ZonedDateTime.parse("+294247-01-10T04:00:25.2Z")),
                arguments(time(SchemaBuilder.string(), "ZonedTime"), "10:15:30Z", OffsetTime.parse("10:15:30Z")),
                arguments(time(SchemaBuilder.string(), "IsoDate"), "2019-07-09Z", LocalDate.parse("2019-07-09")),
                arguments(time(SchemaBuilder.string(), "IsoTime"), "04:05:11.789Z", LocalTime.parse("04:05:11.789")),
                arguments(
                        time(SchemaBuilder.int64(), "MicroDuration"),
                        1_500_000L,
                        DurationValue.of(0, 0, 1, 500_000_000)),
                arguments(
                        time(SchemaBuilder.string(), "Interval"),
                        "P1Y2M3DT4H5M6.78S",
                        DurationValue.of(14, 3, 14_706, 780_000_000)),
                arguments(
                        org.apache.kafka.connect.data.Date.SCHEMA,
                        org.apache.kafka.connect.data.Date.toLogical(org.apache.kafka.connect.data.Date.SCHEMA, 365),
                        LocalDate.parse("1971-01-01")),
                arguments(
                        SchemaBuilder.array(time(SchemaBuilder.int32(), "Date").optional()),
                        Arrays.asList(1, null),
                        Arrays.asList(LocalDate.parse("1970-01-02"), null)),
                arguments(Schema.FLOAT64_SCHEMA, Double.NaN, Double.NaN),
                arguments(Schema.INT16_SCHEMA, (short) 3, 3L));
    }

    @ParameterizedTest
    @MethodSource("typedValues")
    void decodesWhatOnlyTheSchemaTells(Schema schema, Object written, Object expected) {
        for (String decimals : List.of("BASE64", "NUMERIC")) {
            Decoded decoded = decode(DECODER, update(schema, written, Map.of("decimal.format", decimals)));
            assertThat(decoded).isEqualTo(Decoded.write(Map.of("id", 1L, "x", expected), 1000));
        }
    }

    @Test
    void takesTheTypesOfRecordsWithoutASchemaFromTheDefinition() {
        Map<String, Object> bare = Map.of("schemas.enable", false);
        assertThat(decode(declaring("Decimal(2)"), update(Decimal.schema(2), new BigDecimal("-19.99"), bare))
                        .fields())
                .containsEntry("x", new BigDecimal("-19.99"));
        assertThat(decode(declaring("Date"), update(Schema.INT32_SCHEMA, 19_000, bare))
                        .fields())
                .containsEntry("x", LocalDate.parse("2022-01-08"));
        assertThat(DebeziumDecoder.isEncoding("MicroTimestamp")).isTrue();
        assertThat(DebeziumDecoder.isEncoding("Decimal")).isFalse();
    }

    static Stream<Arguments> unavailableValues() {
        byte[] bytes = UNAVAILABLE.getBytes(UTF_8);
        return Stream.of(
                arguments(Schema.STRING_SCHEMA, UNAVAILABLE),
                arguments(Schema.BYTES_SCHEMA, bytes),
                arguments(SchemaBuilder.array(Schema.STRING_SCHEMA), List.of(UNAVAILABLE)),
                arguments(
                        SchemaBuilder.array(Schema.INT64_SCHEMA),
                        IntStream.range(0, bytes.length)
                                .mapToObj(i -> (long) bytes[i])
                                .toList()),
                arguments(
                        SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA),
                        Map.of(UNAVAILABLE, UNAVAILABLE)));
    }

    @ParameterizedTest
    @MethodSource("unavailableValues")
    void keepsTheStoredValueOfWhatIsUnavailable(Schema schema, Object written) {
        assertThat(decode(DECODER, update(schema, written, Map.of())))
                .isEqualTo(new Decoded(Map.of("id", 1L), new Change(Change.Kind.WRITE, List.of("x"), 1000)));
    }

    @Test
    void deletesByTheKeyAloneAtCommitTime() {
        Decoded expected = Decoded.delete(Map.of("id", 7L), 1000);
        assertThat(decode(DECODER, json("{'op':'d','before':{'id':7},'source':{'ts_ms':1000},'ts_ms':2000}")))
                .isEqualTo(expected);
        assertThat(DECODER.decode(json("{'id':7}"), json("{'op':'d','before':null,'source':{'ts_ms':1000}}"), 3000))
                .contains(expected);
        assertThat(DECODER.tombstone(json("{'schema':null,'payload':{'id':7}}"), 1000))
                .contains(expected);
        assertThat(DECODER.tombstone(json("{'other':7}"), 1000)).isEmpty();
    }

    @Test
    void anIgnoredColumnIsNotDecoded() {
        Decoder decoder = new DebeziumDecoder(Map.of("unwanted", "Time"), UNAVAILABLE, COLUMNS, RecordParser.JSON);
        assertThat(decode(decoder, json("{'op':'c','after':{'id':1,'unwanted':-5},'source':{'ts_ms':5}}")))
                .isEqualTo(Decoded.write(Map.of("id", 1L), 5));
    }

    @Test
    void anUpdateOfATableWithoutAKeyIsABadRecord() {
        Decoder keyless = new DebeziumDecoder(
                Map.of(), UNAVAILABLE, new Columns(List.of(), List.of(), List.of(), List.of()), RecordParser.JSON);
        assertThatThrownBy(() -> decode(keyless, json("{'op':'u','after':{'a':1},'source':{'ts_ms':5}}")))
                .hasMessageContaining("without a key");
    }

    @Test
    void readsTruncatesAndSkipsMessages() {
        assertThat(decode(DECODER, json("{'op':'t','source':{'ts_ms':5}}"))).isEqualTo(Decoded.truncate(5));
        assertThat(DECODER.decode(null, json("{'op':'m','message':{},'source':{'ts_ms':5}}"), 0))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {'source':{'ts_ms':1}}                                 | not a Debezium change event
            {'op':'c','after':'{}','source':{'connector':'mongodb'}} | MongoDB
            {'op':'x'}                                             | Debezium has no op 'x'
            {'op':'c','after':{'id':1}}                            | source.ts_ms
            {'op':'c','after':'{}','source':{'ts_ms':1}}           | 'after' must be a JSON object
            {'op':'c','after':{'x':'soon'},'source':{'ts_ms':1}}   | 'soon' is not a value of the type
            {'op':'c','after':{'x':1e9},'source':{'ts_ms':1}}      | is not a value of the type
            {'op':'c','after':{'x':86400001},'source':{'ts_ms':1}} | is not a value of the type
            {'op':'c','after':{'at':1500},'source':{'ts_ms':1}}    | in which unit 1500 counts
            {'op':'c','after':                                     | not JSON
            {'op':'t'} {'op':'t'}                                  | not JSON
            """)
    void saysWhatIsWrongWithARecord(String record, String message) {
        assertThatThrownBy(() -> decode(declaring("Time"), json(record)))
                .isInstanceOf(BadDataException.class)
                .hasMessageContaining(message);
    }

    private static Decoder declaring(String type) {
        return new DebeziumDecoder(Map.of("x", type), UNAVAILABLE, COLUMNS, RecordParser.JSON);
    }

    private static SchemaBuilder time(SchemaBuilder literal, String name) {
        return literal.name("io.debezium.time." + name);
    }

    private static Decoded decode(Decoder decoder, byte[] value) {
        return decoder.decode(null, value, 3000).orElseThrow();
    }

    private static byte[] json(String singleQuoted) {
        return singleQuoted.replace('\'', '"').getBytes(UTF_8);
    }

    private static byte[] update(Schema column, Object value, Map<String, Object> settings) {
        Schema row = SchemaBuilder.struct()
                .optional()
                .field("id", Schema.INT32_SCHEMA)
                .field("x", column);
        Schema source = SchemaBuilder.struct().field("ts_ms", Schema.INT64_SCHEMA);
        Schema envelope = SchemaBuilder.struct()
                .field("before", row)
                .field("after", row)
                .field("source", source)
                .field("op", Schema.STRING_SCHEMA)
                .field("ts_ms", Schema.INT64_SCHEMA);
        Struct event = new Struct(envelope)
                .put("after", new Struct(row).put("id", 1).put("x", value))
                .put("source", new Struct(source).put("ts_ms", 1000L))
                .put("op", "u")
                .put("ts_ms", 2000L);
        JsonConverter converter = new JsonConverter();
        converter.configure(settings, false);
        return converter.fromConnectData("topic", envelope, event);
    }
}
