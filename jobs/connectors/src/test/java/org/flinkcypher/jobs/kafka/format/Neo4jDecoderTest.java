package org.flinkcypher.jobs.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.Change;
import org.flinkcypher.value.DurationValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class Neo4jDecoderTest {
    private static final String COMMITTED = "'1970-01-01T00:00:01.5Z'";

    @ParameterizedTest
    @CsvSource({"n, c", "NODE, CREATE", "n, u", "NODE, UPDATE"})
    void readsANodeInBothSpellings(String eventType, String operation) {
        Decoded decoded = decode("FULL", COMMITTED, """
                {'elementId':'4:db:1','eventType':'%s','operation':'%s','labels':['Old'],
                 'state':{'before':null,'after':{'labels':['Person'],'properties':{'name':'Ada'}}}}
                """.formatted(eventType, operation));
        assertThat(decoded)
                .isEqualTo(Decoded.write(
                        Map.of(
                                "type",
                                "node",
                                "id",
                                "4:db:1",
                                "labels",
                                List.of("Person"),
                                "properties",
                                Map.of("name", "Ada")),
                        1500));
    }

    @ParameterizedTest
    @CsvSource({"r, d", "RELATIONSHIP, DELETE"})
    void readsARelationshipInBothSpellings(String eventType, String operation) {
        Decoded decoded = decode(
                "FULL", "{'type':'TZDT','TZDT':" + COMMITTED + ",'S':null}", """
                {'elementId':'5:db:1','eventType':'%s','operation':'%s','type':'KNOWS',
                 'start':{'elementId':'4:db:1'},'end':{'elementId':'4:db:2'},'state':{'before':{'properties':{}}}}
                """.formatted(eventType, operation));
        assertThat(decoded.change().kind()).isEqualTo(Change.Kind.DELETE);
        assertThat(decoded.change().time()).isEqualTo(1500);
        assertThat(decoded.fields())
                .containsEntry("type", "relationship")
                .containsEntry("id", "5:db:1")
                .containsEntry("label", "KNOWS")
                .containsEntry("end", Map.of("id", "4:db:2"));
    }

    @Test
    void aDiffChangesOnlyWhatItNames() {
        Decoded decoded = decode("DIFF", COMMITTED, """
                {'elementId':'4:db:1','eventType':'n','operation':'u','labels':['Person','Pupil'],
                 'state':{'before':{'labels':['Pupil'],'properties':{'age':17,'school':'Elm'}},
                          'after':{'labels':['Adult'],'properties':{'age':18,'job':'none'}}}}
                """);
        assertThat(decoded.change().kind()).isEqualTo(Change.Kind.PATCH);
        assertThat(decoded.change().names()).isEqualTo(Set.of("age", "school", "job"));
        assertThat(decoded.fields())
                .containsEntry("labels", List.of("Person", "Adult"))
                .containsEntry("properties", Map.of("age", 18L, "job", "none"));
    }

    static Stream<Arguments> values() {
        String duration = "{'months':1,'days':2,'seconds':3,'nanoseconds':4}";
        String zoned = "2024-03-01T10:00:00+01:00[Europe/Oslo]";
        return Stream.of(
                arguments("{'type':'I64','B':null,'I64':5,'S':null,'LI64':[]}", 5L),
                arguments("{'B':null,'I64':null,'S':'text'}", "text"),
                arguments("{'type':'B','B':false}", false),
                arguments("{'type':'F64','F64':2}", 2.0),
                arguments("{'type':'LS','LS':[]}", List.of()),
                arguments("{'type':'TLDT','TLDT':'2024-03-01T10:00:00'}", LocalDateTime.parse("2024-03-01T10:00")),
                arguments("{'type':'LTLD','LTLD':['2024-03-01']}", List.of(LocalDate.parse("2024-03-01"))),
                arguments("{'type':'LZDT','LZDT':['" + zoned + "']}", List.of(ZonedDateTime.parse(zoned))),
                arguments("{'type':'TD','TD':" + duration + "}", DurationValue.of(1, 2, 3, 4)),
                arguments(
                        "{'type':'SP','SP':{'srid':7203,'x':1.0,'y':2.0}}", Map.of("srid", 7203L, "x", 1.0, "y", 2.0)),
                arguments(duration, DurationValue.of(1, 2, 3, 4)),
                arguments("[1,2]", List.of(1L, 2L)));
    }

    @ParameterizedTest
    @MethodSource("values")
    void readsExtendedAndCompactValues(String written, Object expected) {
        assertThat(decode("FULL", COMMITTED, created(written)).fields())
                .containsEntry("properties", Map.of("x", expected));
    }

    @Test
    void takesTheTypesOfCompactValuesFromTheSchema() {
        String schema = "{'field':'x','type':'string','name':'org.neo4j.connectors.kafka.LocalDate'}";
        for (String field : List.of("properties", "after", "state", "")) {
            schema = "{'field':'" + field + "','type':'struct','fields':[" + schema + "]}";
        }
        Decoded decoded = new Neo4jDecoder(true)
                .decode(null, json("{'schema':" + schema + ",'payload':" + created("'2024-03-01'") + "}"), 77)
                .orElseThrow();
        assertThat(decoded.change().time()).isEqualTo(77);
        assertThat(decoded.fields())
                .containsEntry("id", "12")
                .containsEntry("properties", Map.of("x", LocalDate.parse("2024-03-01")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {'type':'I64','I64':'five'} | 'five' is not a value of the type 'int64'
            {'type':'I64','I64':null}   | is not a value that Neo4j's connector writes
            {'type':'Q','Q':1}          | is not a value that Neo4j's connector writes
            """)
    void aValueThatDoesNotFitIsABadRecord(String written, String message) {
        assertThatThrownBy(() -> decode("FULL", COMMITTED, created(written)))
                .isInstanceOf(BadDataException.class)
                .hasMessageContaining(message);
    }

    private static String created(String value) {
        return "{'elementId':'4:db:12','eventType':'n','operation':'c','state':{'after':{'properties':{'x':" + value
                + "}}}}";
    }

    private static Decoded decode(String captureMode, String commitTime, String event) {
        String message = "{'txId':1,'seq':0,'metadata':{'captureMode':'%s','txCommitTime':%s},'event':%s}"
                .formatted(captureMode, commitTime, event);
        return new Neo4jDecoder(false).decode(null, json(message), 9000).orElseThrow();
    }

    private static byte[] json(String singleQuoted) {
        return singleQuoted.replace('\'', '"').getBytes(UTF_8);
    }
}
