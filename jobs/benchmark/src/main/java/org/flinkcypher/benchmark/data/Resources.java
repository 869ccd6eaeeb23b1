package org.flinkcypher.benchmark.data;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The queries and scripts in this module's jar. */
public final class Resources {
    private Resources() {}

    public static String text(String name) {
        return find(name).orElseThrow(() -> new IllegalArgumentException("No resource " + name));
    }

    public static Optional<String> find(String name) {
        try (InputStream in = Resources.class.getResourceAsStream("/" + name)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
