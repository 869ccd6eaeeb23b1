package org.flinkcypher.jobs.cli;

import java.util.Map;
import org.flinkcypher.api.Graph;
import org.flinkcypher.jobs.kafka.OutputTopic;
import org.flinkcypher.jobs.source.DeadLetters;
import org.flinkcypher.jobs.source.GraphInput;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the records go that a job sets aside. */
final class DeadLetterOptions {
    @Option(
            names = "--dead-letters",
            paramLabel = "DIR",
            description = "Report bad records in this folder, or to kafka://SERVERS/TOPIC, and go on without them.")
    @Nullable
    String deadLetters;

    /**
     * The graph, whose bad records either fail the job or become dead letters.
     *
     * @param kafka the client properties of the topics that the job writes
     */
    Graph graph(GraphInput input, Map<String, String> kafka) {
        if (deadLetters == null) {
            return input.graph();
        }
        if (OutputTopic.isAddress(deadLetters)) {
            return new DeadLetters(OutputTopic.at(deadLetters, kafka)::writeTexts).graph(input);
        }
        return DeadLetters.inFolder(Folders.created(deadLetters, "dead letters"))
                .graph(input);
    }
}
