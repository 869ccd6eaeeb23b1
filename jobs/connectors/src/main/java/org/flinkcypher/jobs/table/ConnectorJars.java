package org.flinkcypher.jobs.table;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;

/** The jars of a job's connectors, which its settings carry as Flink's {@code pipeline.jars}. */
public final class ConnectorJars {
    private ConnectorJars() {}

    /** @param paths of jars, or of folders of them. Of two classes with one name, the earlier counts */
    public static void addTo(Configuration settings, List<Path> paths) throws IOException {
        Set<String> jars =
                new LinkedHashSet<>(settings.getOptional(PipelineOptions.JARS).orElse(List.of()));
        for (Path path : paths) {
            try (Stream<Path> files = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
                List<Path> found = files.filter(file ->
                                Files.isRegularFile(file) && file.toString().endsWith(".jar"))
                        .sorted()
                        .toList();
                if (found.isEmpty()) {
                    throw new IllegalArgumentException(
                            "--jar " + path + " is neither a jar nor a folder that holds one");
                }
                found.forEach(jar -> jars.add(jar.toUri().toString()));
            }
        }
        if (!paths.isEmpty()) {
            settings.set(PipelineOptions.JARS, List.copyOf(jars));
        }
    }

    /** Keeps a connector's own version of these from the job's operators, which hold their objects. */
    public static void protectLibraries(Configuration settings) {
        settings.set(
                CoreOptions.ALWAYS_PARENT_FIRST_LOADER_PATTERNS_ADDITIONAL,
                Stream.concat(
                                settings.get(CoreOptions.ALWAYS_PARENT_FIRST_LOADER_PATTERNS_ADDITIONAL).stream(),
                                Stream.of("org.flinkcypher.", "com.google.common.", "com.carrotsearch.hppc."))
                        .toList());
    }

    public static List<URL> of(Configuration settings) {
        try {
            List<URL> jars = new ArrayList<>();
            for (String jar : settings.getOptional(PipelineOptions.JARS).orElse(List.of())) {
                jars.add(new URL(jar));
            }
            return jars;
        } catch (MalformedURLException wrong) {
            throw new IllegalArgumentException(PipelineOptions.JARS.key() + " must hold URLs: " + wrong.getMessage());
        }
    }
}
