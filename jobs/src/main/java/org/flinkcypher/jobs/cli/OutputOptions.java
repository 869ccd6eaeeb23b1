package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.kafka.OutputTopic;
import org.flinkcypher.jobs.kafka.TopicDestination;
import org.flinkcypher.jobs.output.Alerts;
import org.flinkcypher.jobs.output.Console;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.Display;
import org.flinkcypher.jobs.output.LiveView;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.StreamDisplay;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.folder.FolderDestination;
import org.flinkcypher.jobs.output.history.Entry;
import org.flinkcypher.jobs.output.history.OutputRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the results of a job go, and in which format. */
final class OutputOptions {
    @Option(
            names = "--format",
            paramLabel = "F",
            description = "One of ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    Format format = Format.TABLE;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write files under DIR/<query name>/, or records to kafka://SERVERS/TOPIC, "
                    + "and nothing to standard output.")
    @Nullable
    String out;

    @Option(
            names = "--key",
            split = ",",
            paramLabel = "COLUMN",
            description = "Write a topic as upserts and tombstones, keyed by these columns.")
    List<String> key = new ArrayList<>();

    @Option(
            names = "--kafka",
            paramLabel = "NAME=VALUE",
            description = "A client property for the topics that are written. $${NAME} reads the environment.")
    Map<String, String> kafka = new HashMap<>();

    /** Where the results go and in which form, the same from any directory. */
    List<String> identity() {
        return List.of(out == null ? "" : Folders.absolute(out), format.toString(), key.toString());
    }

    /** Adds the job and its sinks to the host's environment. */
    Destination attach(CypherJob job, OutputRequest request, JobHost host, Console console) throws Exception {
        List<ResultSchema> results = job.results();
        if (out != null && OutputTopic.isAddress(out)) {
            return attach(job, topics(out, results, request, host), host);
        }
        if (!key.isEmpty()) {
            throw new UsageException("--key needs --out kafka://SERVERS/TOPIC.");
        }
        if (request.marks() && format != Format.JSONL) {
            throw new UsageException("--marks needs --format jsonl.");
        }
        boolean shared = out == null && results.size() > 1;
        List<ResultLayout> layouts = results.stream()
                .map(result -> new ResultLayout(result, request.changes(), request.marks(), shared))
                .toList();
        boolean addsToOutput = request.entry().policy() != Entry.Policy.REFUSE;
        if (out != null) {
            boolean replaces = !host.takesCheckpoints()
                    && !host.isDetached()
                    && !addsToOutput
                    && !request.entry().resumes();
            return attach(job, new FolderDestination(out, format.create(), layouts, request, replaces), host);
        }
        if (addsToOutput) {
            throw new UsageException("--reconcile and --append need --out.");
        }
        Destination display = host.feeding(display(layouts, request, host, console));
        display.attach(job.addTo(host.environment()).stream()
                .map(output -> Alerts.of(output, request.alert()))
                .toList());
        return display;
    }

    private static Destination attach(CypherJob job, Destination destination, JobHost host) throws IOException {
        destination.attach(job.runningThrough(destination.neededSnapshot()).addTo(host.environment()));
        return destination;
    }

    private Display display(List<ResultLayout> layouts, OutputRequest request, JobHost host, Console console)
            throws IOException {
        ResultFormat writer = format.create();
        if (!writer.isText() && (layouts.size() > 1 || host.takesCheckpoints() || console.writesTerminal())) {
            throw new UsageException("--format " + format + " needs --out here: it goes to standard output "
                    + "only for one query, without checkpoints, and not on a terminal.");
        }
        // A resumed job emits only what changes from there on, which does not add up to the answer.
        if (request.changes()
                && format == Format.TABLE
                && console.writesTerminal()
                && request.alert().isEmpty()
                && !request.entry().resumes()) {
            console.endProgress();
            return new LiveView(console.openTerminal(false), layouts, host::activity);
        }
        return new StreamDisplay(console.out(), writer, layouts);
    }

    private Destination topics(String address, List<ResultSchema> results, OutputRequest request, JobHost host)
            throws Exception {
        if (format != Format.TABLE && format != Format.JSONL) {
            throw new UsageException("A topic is written as JSON, not as " + format + ".");
        }
        if (!key.isEmpty() && (request.marks() || !request.alert().isEmpty())) {
            throw new UsageException("--key cannot go with --marks or --alert: its topic holds only the current rows.");
        }
        List<String> queries = results.stream().map(ResultSchema::name).toList();
        return new TopicDestination(OutputTopic.at(address, kafka), queries, request, key, host.takesCheckpoints());
    }
}
