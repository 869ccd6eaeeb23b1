package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.kafka.OutputTopic;
import org.flinkcypher.jobs.kafka.TopicDestination;
import org.flinkcypher.jobs.output.AlertingDestination;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.folder.FolderDestination;
import org.flinkcypher.jobs.output.history.OutputRequest;
import org.flinkcypher.jobs.output.history.StartMode;
import org.flinkcypher.jobs.terminal.Console;
import org.flinkcypher.jobs.terminal.Display;
import org.flinkcypher.jobs.terminal.LiveView;
import org.flinkcypher.jobs.terminal.StreamDisplay;
import org.jspecify.annotations.Nullable;

/**
 * One place that results go to, with all that shapes them.
 *
 * @param out null for standard output
 * @param kafka the client properties, if it is a topic
 */
record OutputTarget(
        @Nullable String out, Format format, List<String> key, OutputRequest request, Map<String, String> kafka) {
    Destination open(List<ResultSchema> results, JobHost host, Console console) throws Exception {
        if (out != null && OutputTopic.isAddress(out)) {
            return topics(out, results, host);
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
        boolean addsToOutput = request.entry().policy() != StartMode.Policy.REFUSE;
        if (out != null) {
            boolean replaces = !host.takesCheckpoints()
                    && !host.isDetached()
                    && !addsToOutput
                    && !request.entry().resumes();
            return new FolderDestination(out, format.create(), layouts, request, replaces);
        }
        if (addsToOutput) {
            throw new UsageException("--reconcile and --append need --out.");
        }
        return new AlertingDestination(host.feeding(display(layouts, host, console)), request);
    }

    private Display display(List<ResultLayout> layouts, JobHost host, Console console) throws IOException {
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

    private Destination topics(String address, List<ResultSchema> results, JobHost host) throws Exception {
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
