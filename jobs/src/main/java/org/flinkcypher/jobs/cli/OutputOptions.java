package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.kafka.OutputTopic;
import org.flinkcypher.jobs.kafka.TopicDestination;
import org.flinkcypher.jobs.output.Alerts;
import org.flinkcypher.jobs.output.Console;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.FolderDestination;
import org.flinkcypher.jobs.output.LiveView;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.StreamDisplay;
import org.flinkcypher.jobs.output.UsageException;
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

    /**
     * What a verb asks of its output.
     *
     * @param changes whether rows come and go, as in {@code watch}
     * @param marks whether the end of each snapshot is marked
     * @param alert the columns whose values are reported when they enter the result; empty to report every change
     * @param resumedCheckpoint the id of the checkpoint that the job resumes from
     */
    record Request(boolean changes, boolean marks, List<String> alert, OptionalLong resumedCheckpoint) {
        static final Request ONE_ANSWER = new Request(false, false, List.of(), OptionalLong.empty());
    }

    /** Where the results go and in which form, the same from any directory. */
    List<String> identity() {
        return List.of(out == null ? "" : Folders.absolute(out), format.toString(), key.toString());
    }

    /** Adds the job and its sinks to the host's environment. */
    Destination attach(CypherJob job, Request request, JobHost host, Console console) throws IOException {
        List<QueryOutput> outputs = job.addTo(host.environment()).stream()
                .map(output -> request.alert().isEmpty() ? output : Alerts.of(output, request.alert()))
                .toList();
        Destination destination = destination(outputs, request, host, console);
        destination.attach(outputs);
        return destination;
    }

    private Destination destination(List<QueryOutput> outputs, Request request, JobHost host, Console console)
            throws IOException {
        if (out != null && OutputTopic.isAddress(out)) {
            return topics(out, request);
        }
        if (!key.isEmpty()) {
            throw new UsageException("--key needs --out kafka://SERVERS/TOPIC.");
        }
        if (request.marks() && format != Format.JSONL) {
            throw new UsageException("--marks needs --format jsonl.");
        }
        boolean shared = out == null && outputs.size() > 1;
        List<ResultLayout> layouts = outputs.stream()
                .map(output -> new ResultLayout(output.schema(), request.changes(), request.marks(), shared))
                .toList();
        ResultFormat writer = format.create();
        if (out != null) {
            boolean replaces = !host.takesCheckpoints() && !host.isDetached();
            return new FolderDestination(out, writer, layouts, replaces, request.resumedCheckpoint());
        }
        if (!writer.isText() && (shared || host.takesCheckpoints() || console.writesTerminal())) {
            throw new UsageException("--format " + format + " needs --out here: it goes to standard output "
                    + "only for one query, without checkpoints, and not on a terminal.");
        }
        // A resumed job emits only what changes from there on, which does not add up to the answer.
        if (request.changes()
                && format == Format.TABLE
                && console.writesTerminal()
                && request.alert().isEmpty()
                && request.resumedCheckpoint().isEmpty()) {
            console.endProgress();
            return host.feeding(new LiveView(console.openTerminal(false), layouts, host::activity));
        }
        return host.feeding(new StreamDisplay(console.out(), writer, layouts));
    }

    private Destination topics(String address, Request request) {
        if (format != Format.TABLE && format != Format.JSONL) {
            throw new UsageException("A topic is written as JSON, not as " + format + ".");
        }
        if (!key.isEmpty() && (request.marks() || !request.alert().isEmpty())) {
            throw new UsageException("--key cannot go with --marks or --alert: its topic holds only the current rows.");
        }
        return new TopicDestination(OutputTopic.at(address, kafka), request.changes(), request.marks(), key);
    }
}
