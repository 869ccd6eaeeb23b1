package org.flinkcypher.jobs.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    private static final String ERASE = "\r\033[K";

    @Test
    void aLongWaitShowsOneLineThatGivesWayToMessagesAndIsErased() {
        ByteArrayOutputStream terminal = new ByteArrayOutputStream();
        ProgressLine line = new ProgressLine(new PrintStream(terminal, true, UTF_8), () -> "loading");

        await().atMost(Duration.ofMinutes(2))
                .until(() -> terminal.toString(UTF_8).endsWith(" s: loading"));
        line.println("a warning");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> terminal.toString(UTF_8).endsWith(" s: loading"));
        line.stop();

        assertThat(terminal.toString(UTF_8).replace(ERASE, "<"))
                .matches("(<\\d+ s: loading)+<a warning\\R(<\\d+ s: loading)+<");
    }
}
