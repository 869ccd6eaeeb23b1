package org.flinkcypher.jobs.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Passes whole lines of UTF-8 on to a terminal, with their control characters spelled out. */
final class PrintableLines extends OutputStream {
    private final OutputStream terminal;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    PrintableLines(OutputStream terminal) {
        this.terminal = terminal;
    }

    @Override
    public void write(int value) throws IOException {
        line.write(value);
        if (value == '\n') {
            terminal.write(Printable.lines(line.toString(UTF_8)).getBytes(UTF_8));
            line.reset();
        }
    }
}
