package org.flinkcypher.jobs.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonDecoderTest {
    private static final Decoder DECODER = new JsonDecoder(List.of("id"));

    @ParameterizedTest
    @ValueSource(
            strings = {"ada", "\"ada\"", "{\"id\":\"ada\"}", "{\"schema\":{\"type\":\"string\"},\"payload\":\"ada\"}"})
    void aTombstoneDeletesItsKeyAtItsTimestamp(String key) {
        assertThat(DECODER.tombstone(key.getBytes(UTF_8), 2000, 1000))
                .contains(Decoded.delete(Map.of("id", "ada"), 2000));
    }

    @Test
    void aKeyThatCannotNameAnElementIsABadRecord() {
        assertThatThrownBy(() -> DECODER.tombstone(Longs.toByteArray(7), 0, 0))
                .hasMessageContaining("neither JSON nor text");
        assertThatThrownBy(() -> new JsonDecoder(List.of("a", "b")).tombstone("7".getBytes(UTF_8), 0, 0))
                .hasMessageContaining("JSON object with the fields a, b");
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
