package org.flinkcypher.jobs.cli;

import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.kafka.OutputTopic;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.Destinations;
import org.flinkcypher.jobs.output.OutputChoice;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.OutputRequest;
import org.flinkcypher.jobs.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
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

    @Mixin
    KafkaOption kafka = new KafkaOption();

    /** Where the results go and in which form, the same from any directory. */
    List<String> identity() {
        return List.of(out == null ? "" : Folders.absolute(out), format.toString(), key.toString());
    }

    /**
     * Adds the job and its sinks to the host's environment.
     *
     * @param own by query, the outputs that it has in place of the common one
     */
    Destination attach(
            CypherJob job,
            OutputRequest request,
            ListMultimap<String, OutputsFile.Listed> own,
            JobHost host,
            Console console)
            throws Exception {
        Destinations all = new Destinations();
        List<ResultSchema> others = job.results().stream()
                .filter(result -> !own.containsKey(result.name()))
                .toList();
        if (!others.isEmpty()) {
            all.add(new OutputTarget(out, format, key, request, kafka.properties).open(others, host, console), others);
        }
        // Queries with equal outputs share one, as they do with --out.
        Set<String> places = new HashSet<>(out == null ? Set.of() : placesOf(out, others));
        for (OutputsFile.Listed listed : new LinkedHashSet<>(own.values())) {
            OutputChoice choice = listed.choice();
            List<ResultSchema> results = job.results().stream()
                    .filter(result -> own.containsEntry(result.name(), listed))
                    .toList();
            if (!Collections.disjoint(places, placesOf(choice.place(), results))) {
                throw new UsageException(
                        "Two different outputs write to " + choice.place() + ". Give each a place of its own.");
            }
            places.addAll(placesOf(choice.place(), results));
            all.add(
                    new OutputTarget(
                                    choice.place(),
                                    Objects.requireNonNullElse(listed.format(), format),
                                    choice.key(),
                                    request.with(choice),
                                    kafka.properties)
                            .open(results, host, console),
                    results);
        }
        all.attach(job.runningThrough(all.neededSnapshot()).addTo(host.environment()));
        return all;
    }

    private static Set<String> placesOf(String out, List<ResultSchema> results) {
        return results.stream()
                .map(result -> OutputTopic.isAddress(out)
                        ? out.replace("{query}", result.name())
                        : Folders.absolute(out) + "/" + result.name())
                .collect(Collectors.toSet());
    }
}
