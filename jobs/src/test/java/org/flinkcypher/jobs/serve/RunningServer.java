package org.flinkcypher.jobs.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.flinkcypher.jobs.kafka.Watch;

/** {@code serve} in this process, on free ports. */
public final class RunningServer implements AutoCloseable {
    private static final Pattern URLS = Pattern.compile("console is at (\\S+), and Bolt at (\\S+)\\.");

    private final Watch command;
    private final Matcher urls;

    /** Returns when the graph is loaded. Arguments are given as their {@code toString()}. */
    public RunningServer(Object... arguments) {
        command = new Watch(Stream.concat(
                        Stream.of("serve", "--http", "127.0.0.1:0", "--bolt", "127.0.0.1:0"),
                        Arrays.stream(arguments).map(String::valueOf))
                .toList());
        command.await().until(() -> command.errors().contains("The graph is loaded"));
        urls = URLS.matcher(command.errors());
        assertThat(urls.find()).isTrue();
    }

    public Client client() {
        return new Client(URI.create(urls.group(1)));
    }

    public URI bolt() {
        return URI.create(urls.group(2));
    }

    /** Presses Ctrl-C, and returns all that it has said. */
    public String stop() throws Exception {
        command.stop();
        return command.errors();
    }

    @Override
    public void close() {
        command.close();
    }
}
