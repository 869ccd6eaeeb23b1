package org.flinkcypher.jobs.cli;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.host.ResumePoint;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.OutputRequest;
import org.flinkcypher.jobs.output.history.StartMode;
import org.flinkcypher.jobs.terminal.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "watch",
        description = "Keep the answers of queries current while the graph changes.",
        footer = {
            "  flink-cypher watch --graph graph.yaml 'MATCH (a)-[:PAID]->(b)-[:PAID]->(a) RETURN a.name'",
            "  flink-cypher watch --graph graph.yaml --every 1m -f rings.cypher --format jsonl | jq .row",
            "  flink-cypher watch --graph live.yaml -f rings.cypher --format jsonl --out results \\",
            "      --state rocksdb --checkpoints state --resume state"
        })
final class WatchVerb extends Verb {
    @Mixin
    QueryOptions queries = new QueryOptions();

    @Mixin
    EveryOption every = new EveryOption();

    @Option(
            names = "--until",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "Run the clock on to this time, even if the sources end or fall quiet.")
    long until = Snapshots.INITIAL;

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    DeadLetterOptions deadLetters = new DeadLetterOptions();

    @Option(names = "--marks", description = "Add a line that says when snapshots are complete.")
    boolean marks;

    @Option(
            names = "--alert",
            split = ",",
            paramLabel = "COLUMN",
            description = "Only append: write one row whenever a key of these columns enters the result.")
    List<String> alert = new ArrayList<>();

    @Option(names = "--clears", description = "With --alert, retract that row when its key leaves the result.")
    boolean clears;

    @Mixin
    OutputsFile outputs = new OutputsFile();

    @Option(
            names = "--reconcile",
            description = "Start afresh into an --out that holds results, and write only the difference from them.")
    boolean reconcile;

    @Option(
            names = "--append",
            description = "Write after whatever --out holds, even if its rows then do not add up to the answer.")
    boolean append;

    @Mixin
    CheckpointOptions checkpoints = new CheckpointOptions();

    @Option(
            names = "--keep-all",
            description = "Keep every table and column in state, so that any edited query can resume from it.")
    boolean keepAll;

    @Mixin
    FlinkOptions flink = new FlinkOptions();

    @Override
    void run(Console console) throws Exception {
        if (clears && alert.isEmpty()) {
            throw new UsageException("--clears needs --alert.");
        }
        JobHost host = flink.host(console);
        try (host) {
            Optional<ResumePoint> from = checkpoints.resumePoint(host);
            CypherJob job = queries.plan(
                    console,
                    JobOptions.continuous(every.interval).withUntil(until).withKeepAll(keepAll),
                    input -> {
                        from.ifPresent(point -> input.resumeFrom(point.read()));
                        return deadLetters.graph(input, output.kafka.properties);
                    });
            checkpoints.applyTo(host, console, job.isUnbounded(), identity());
            StartMode entry =
                    new StartMode(policy(), from.map(ResumePoint::checkpointId).orElse(null));
            OutputRequest request = new OutputRequest(
                    every.interval.toMillis(), marks, alert, clears, "", entry, JobHost.isInJobManager());
            host.run(
                    queries.jobName("watch"),
                    output.attach(
                            job.isolatingFailures(),
                            request,
                            outputs.places(Lists.transform(job.results(), ResultSchema::name)),
                            host,
                            console));
        } catch (Exception failure) {
            if (!host.recovers(() -> queries.jobName("watch"))) {
                throw CheckpointOptions.explain(failure, host);
            }
        }
    }

    private StartMode.Policy policy() {
        if (reconcile && append) {
            throw new UsageException("Give either --reconcile or --append.");
        }
        return reconcile ? StartMode.Policy.RECONCILE : append ? StartMode.Policy.APPEND : StartMode.Policy.REFUSE;
    }

    /** Two watches that differ in any of this must not share checkpoints. */
    List<String> identity() {
        List<String> parts = new ArrayList<>(queries.identity());
        parts.addAll(output.identity());
        parts.addAll(List.of(every.interval.toString(), alert.toString()));
        if (outputs.file != null) {
            parts.add(Folders.absolute(outputs.file.toString()));
        }
        return parts;
    }
}
