package org.flinkcypher.benchmark.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutputTest {
    @Test
    void joinsLinesAndLettersThatComeInParts() throws Exception {
        List<String> lines =
                IntStream.of(0, 1, 30_000, 3, 200_000, 5).mapToObj("€"::repeat).toList();
        byte[] bytes = (String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8);

        assertThat(new Output(new ByteArrayInputStream(bytes), () -> 1).all().map(Child.Line::text))
                .isEqualTo(lines);

        Output output = new Output(new ByteArrayInputStream(bytes), () -> 1);
        for (String line : lines) {
            assertThat(output.next(Long.MAX_VALUE)).contains(new Child.Line(1, line));
        }
        assertThat(output.next(Long.MAX_VALUE)).isEmpty();
    }
}
