package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.jobs.host.JobHost;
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
            description = "Write files under DIR/<query name>/ and nothing to standard output.")
    @Nullable
    String out;

    /**
     * What a verb asks of its output.
     *
     * @param changes whether rows come and go, as in {@code watch}
     * @param marks whether the end of each snapshot is marked
     * @param resumedCheckpoint the id of the checkpoint that the job resumes from
     */
    record Request(boolean changes, boolean marks, OptionalLong resumedCheckpoint) {
        static final Request ONE_ANSWER = new Request(false, false, OptionalLong.empty());
    }

    /** Adds the job and its sinks to the host's environment. */
    Destination attach(CypherJob job, Request request, JobHost host, Console console) throws IOException {
        List<QueryOutput> outputs = job.addTo(host.environment());
        Destination destination = destination(outputs, request, host, console);
        destination.attach(outputs);
        return destination;
    }

    private Destination destination(List<QueryOutput> outputs, Request request, JobHost host, Console console)
            throws IOException {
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
                && request.resumedCheckpoint().isEmpty()) {
            console.endProgress();
            return host.feeding(new LiveView(console.openTerminal(), layouts, host::activity));
        }
        return host.feeding(new StreamDisplay(console.out(), writer, layouts));
    }
}
