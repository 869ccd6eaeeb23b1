package org.flinkcypher.jobs.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonDecoderTest {
    private static final Decoder DECODER = new JsonDecoder(
            List.of("id"), List.of("price", "prices"), new Placeholder(Placeholder.USUAL), RecordParser.JSON);

    @Test
    void keepsTheDigitsOfDeclaredDecimalsAndOfNumbersThatAFloatWouldCut() {
        byte[] record = "{\"price\":0.10,\"prices\":[1e2,2.50],\"x\":0.10,\"zero\":-0.0,\"long\":12345678901234567.89}"
                .getBytes(UTF_8);

        assertThat(DECODER.decode(null, record, 0).orElseThrow().fields())
                .isEqualTo(Map.of(
                        "price",
                        new BigDecimal("0.10"),
                        "prices",
                        List.of(new BigDecimal("100"), new BigDecimal("2.50")),
                        "x",
                        0.1,
                        "zero",
                        -0.0,
                        "long",
                        new BigDecimal("12345678901234567.89")));
        assertThatThrownBy(() -> DECODER.decode(null, "{\"price\":1e999999999}".getBytes(UTF_8), 0))
                .hasMessageContaining("at most 1000 digits");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ada", "\"ada\"", "{\"id\":\"ada\"}", "{\"schema\":{\"type\":\"string\"},\"payload\":\"ada\"}"})
    void aTombstoneDeletesItsKeyAtItsTimestamp(String key) {
        assertThat(DECODER.tombstone(key.getBytes(UTF_8), 2000)).contains(Decoded.delete(Map.of("id", "ada"), 2000));
    }

    @Test
    void aKeyThatCannotNameAnElementIsABadRecord() {
        assertThatThrownBy(() -> DECODER.tombstone(Longs.toByteArray(7), 0))
                .hasMessageContaining("neither JSON nor text");
        assertThatThrownBy(() -> new JsonDecoder(
                                List.of("a", "b"), List.of(), new Placeholder(Placeholder.USUAL), RecordParser.JSON)
                        .tombstone("7".getBytes(UTF_8), 0))
                .hasMessageContaining("an object with the fields a, b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[1]", "7", "\0\0\0\0\1avro", "{\"a\":1,\"a\":2}"})
    void onlyOneObjectIsARow(String value) {
        assertThatThrownBy(() -> DECODER.decode(null, value.getBytes(UTF_8), 0))
                .hasMessageMatching("The record (must be a JSON object|is not JSON).*");
    }

    @Test
    void aRowMayHaveColumnsNamedSchemaAndPayload() {
        assertThat(DECODER.decode(null, "{\"schema\":\"public\",\"payload\":1}".getBytes(UTF_8), 5))
                .contains(Decoded.write(Map.of("schema", "public", "payload", 1L), 5));
    }
}
