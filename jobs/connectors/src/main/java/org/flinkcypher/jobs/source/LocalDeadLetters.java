package org.flinkcypher.jobs.source;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.Rejected;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.source.mapping.BadRecords;

/** The dead letters of a graph that is read in this process. A source may be read many times, and each record is reported once. */
public final class LocalDeadLetters {
    private final Consumer<List<String>> destination;
    private final Set<String> reported = new HashSet<>();

    /** @param destination takes the new reports of each reading, before anything is answered from it */
    public LocalDeadLetters(Consumer<List<String>> destination) {
        this.destination = destination;
    }

    /** Writes reports as a new file. */
    public static void writeTo(Path folder, List<String> reports) {
        Path file = new Path(folder, "part-" + UUID.randomUUID() + ".jsonl");
        try (OutputStream out = file.getFileSystem().create(file, FileSystem.WriteMode.NO_OVERWRITE)) {
            out.write((String.join("\n", reports) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    public Graph graph(GraphInput input) {
        Graph graph = input.graph(BadRecords.SET_ASIDE);
        List<GraphSource> sources = graph.sources().stream()
                .<GraphSource>map(source -> new Reporting(source, this))
                .toList();
        return new Graph(graph.schema(), graph.settings(), sources);
    }

    private synchronized void report(List<String> found) {
        List<String> reports =
                found.stream().filter(report -> !reported.contains(report)).toList();
        if (!reports.isEmpty()) {
            destination.accept(reports);
            reported.addAll(reports);
        }
    }

    private record Reporting(GraphSource source, LocalDeadLetters letters) implements ForwardingSource {
        @Override
        public GraphSource asItStoodAt(long moment) {
            return new Reporting(source.asItStoodAt(moment), letters);
        }

        @Override
        public void read(SourceRequest request, Consumer<SourceMessage> out) {
            List<String> reports = Collections.synchronizedList(new ArrayList<>());
            source.read(request, message -> {
                if (message instanceof Rejected bad) {
                    reports.add(bad.report());
                } else {
                    out.accept(message);
                }
            });
            letters.report(reports);
        }
    }
}
