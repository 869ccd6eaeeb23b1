package org.flinkcypher.jobs.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import org.flinkcypher.jobs.terminal.Console;

/** One run of the command line in this process. */
public record Invocation(int status, String out, String err) {
    /** Arguments are given as their {@code toString()}. */
    public static Invocation of(Object... arguments) {
        return withInput("", arguments);
    }

    public static Invocation withInput(String input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false),
                Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Invocation(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** The lines of standard output, given that the command has succeeded. */
    public List<String> lines() {
        assertThat(status).as(err).isZero();
        return out.lines().toList();
    }

    /** The message, given that the command has ended with this status, no results and no stack trace. */
    public String failure(int expectedStatus) {
        assertThat(status).as(err).isEqualTo(expectedStatus);
        assertThat(out).isEmpty();
        assertThat(err).doesNotContain("\tat ", "Exception");
        return err;
    }
}
