package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.flinkcypher.jobs.host.Disks;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.table.ConnectorJars;
import org.flinkcypher.jobs.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The Flink settings of a verb that runs a job. */
final class FlinkOptions {
    enum State {
        HEAP,
        ROCKSDB;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = {"-p", "--parallelism"},
            paramLabel = "N",
            converter = Converters.Parallelism.class,
            description = "Subtasks of each operator. Default: one a core, up to 8; on a cluster, its own.")
    @Nullable
    Integer parallelism;

    @Option(
            names = "--state",
            paramLabel = "heap|rocksdb",
            description = "Where state is kept. Default: heap, or as in the checkpoint that is resumed.")
    @Nullable
    State state;

    @Option(names = "-D", paramLabel = "key=value", description = "Any Flink setting.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--jar",
            paramLabel = "FILE",
            description = "A jar of a Flink connector or format, or a folder of them.")
    List<Path> jars = new ArrayList<>();

    @Option(names = "--web-ui", description = "Serve Flink's dashboard on loopback while the job runs.")
    boolean webUi;

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec verb;

    JobHost host(Console console) throws IOException {
        Configuration given = Configuration.fromMap(settings);
        if (parallelism != null) {
            given.set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
        }
        if (state != null) {
            given.set(StateBackendOptions.STATE_BACKEND, state == State.HEAP ? "hashmap" : "rocksdb");
        }
        if (!jars.isEmpty()) {
            ConnectorJars.protectLibraries(given);
        }
        JobHost host = JobHost.open(console, given, webUi);

        ConnectorJars.addTo(host.settings(), jars);
        valueOf("--out").ifPresent(place -> host.writesTo(Disks.Use.OUTPUT, place));
        valueOf("--dead-letters").ifPresent(place -> host.writesTo(Disks.Use.DEAD_LETTERS, place));
        return host;
    }

    /** Of another of the verb's options, as it was written. */
    private Optional<String> valueOf(String option) {
        return Optional.ofNullable(verb)
                .map(spec -> spec.findOption(option))
                .flatMap(given -> given.stringValues().stream().findFirst());
    }

    /** For a job of one snapshot, which keeps no state for later and so takes no checkpoints. */
    JobHost batchHost(Console console) throws IOException {
        JobHost host = host(console);
        host.setOneSnapshot();
        return host;
    }
}
