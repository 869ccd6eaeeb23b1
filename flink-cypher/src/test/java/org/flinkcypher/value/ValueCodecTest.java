package org.flinkcypher.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.RandomValues;
import org.junit.jupiter.api.Test;

class ValueCodecTest {
    @Test
    void readsBackEveryKindOfValue() throws IOException {
        Dice dice = new Dice(2);
        for (int i = 0; i < 2000; i++) {
            Object value = RandomValues.any(dice, 3);

            assertThat(read(write(value))).isEqualTo(value);
        }
    }

    @Test
    void takesStringsOfAnyLength() throws IOException {
        List<String> strings = List.of("é".repeat(70_000), "\uD83D\uDE00".repeat(70_000));

        assertThat(read(write(strings))).isEqualTo(strings);
    }

    @Test
    void keepsItsStoredLayout() throws IOException {
        Object value = Arrays.asList(null, true, 1L, "é", Map.of("b", false, "a", LocalDate.of(1970, 1, 3)));

        assertThat(HexFormat.of().formatHex(write(value)))
                .isEqualTo("0605" + "00" + "02" + "030000000000000001" + "0504c3a9" + "0702" + "02610b0000000000000002"
                        + "026201");
    }

    @Test
    void refusesATagFromALaterRelease() {
        assertThatThrownBy(() -> read(new byte[] {99})).hasMessageContaining("Unknown value tag 99");
    }

    private static byte[] write(Object value) throws IOException {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        ValueCodec.INSTANCE.writeNullable(value, out);
        return out.toByteArray();
    }

    private static Object read(byte[] bytes) throws IOException {
        return ValueCodec.INSTANCE.readNullable(ByteStreams.newDataInput(bytes));
    }
}
