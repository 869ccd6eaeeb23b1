package org.flinkcypher.jobs.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.List;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectJsonTest {
    private static final ObjectMapper JACKSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a':[1,-3000000000,99999999999999999999,1.50,1e400,true,false,null,'é\\u0000',[],{}],'b':{'a':''}}",
                "7",
                " null "
            })
    void givesTheTreeThatJacksonDoes(String record) throws IOException {
        assertThat(parse(record).value())
                .hasToString(JACKSON.readTree(bytes(record)).toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'a':null,'a':1}", "{} {}", "[1,", "{'a':", "{'a':1]", "[1e99999999999]"})
    void refusesAllButOneValue(String record) {
        assertThatThrownBy(() -> parse(record))
                .isInstanceOf(BadDataException.class)
                .hasMessageStartingWith("The record is not JSON: ");
    }

    /** A space before a record keeps its schema from being looked up among the known ones. */
    @Test
    void aKnownSchemaChangesNothing() {
        List<String> schemas = List.of(
                "{'type':'int32'}",
                "{'type':'int64'}",
                "{'type':'struct','default':{'é':1,'payload':2}}",
                "{'type':'a'},'other':1",
                "{'type':",
                "{}",
                "'public'",
                "null",
                "");
        List<String> payloads = List.of("1", "{'a':{},'payload':2}", "null", "1,'more':2", "1,'payload':2", "1}{", "");
        for (String schema : schemas) {
            for (String payload : payloads) {
                String record = "{'schema':" + schema + ",'payload':" + payload + "}";
                assertThat(outcome(record)).as(record).isEqualTo(outcome(" " + record));
            }
        }
        assertThat(parse("{'schema':{'type':'int32'},'payload':1}").schema())
                .isSameAs(parse("{'schema':{'type':'int32'},'payload':2}").schema());
    }

    private static Object outcome(String record) {
        try {
            return parse(record);
        } catch (BadDataException bad) {
            return bad.getMessage();
        }
    }

    private static ConnectJson parse(String record) {
        return ConnectJson.parse(bytes(record));
    }

    private static byte[] bytes(String record) {
        return record.replace('\'', '"').getBytes(UTF_8);
    }
}
