package org.flinkcypher.jobs.cli;

import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.snapshot.SnapshotJob;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.terminal.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "snapshot",
        description = "Write the graph as of one time to a folder of Arrow files, which loads fast.",
        footer = {
            "  flink-cypher snapshot --graph graph.yaml --as-of 2026-03-02T09:30Z --out monday",
            "  flink-cypher shell --graph monday"
        })
final class SnapshotVerb extends Verb {
    @Mixin
    GraphOption graph = new GraphOption();

    @Mixin
    AsOfOption asOf = new AsOfOption();

    @Option(
            names = "--out",
            required = true,
            paramLabel = "DIR",
            description = "The folder to write, which must be new or empty. Required.")
    String out = "";

    @Mixin
    FlinkOptions flink = new FlinkOptions();

    @Override
    void run(Console console) throws Exception {
        try (JobHost host = flink.batchHost(console)) {
            GraphInput input = GraphInput.open(graph.path);
            input.warnings().forEach(console::warn);
            SnapshotJob job = new SnapshotJob(input, asOf.time, out);
            job.warning().ifPresent(console::warn);
            job.addTo(host.environment());
            host.run("flink-cypher snapshot", job);
        }
    }
}
